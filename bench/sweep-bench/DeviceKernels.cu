//===- DeviceKernels.cu - Plain reads and copies for CUDA -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PlainKernels.h describes the arguments.
//
//===----------------------------------------------------------------------===//

#include <cstdint>

/// Loads before it stores, so that several loads are in flight.
template <int Vectors, bool Copy>
__device__ void move(const uint4 *from, void *to, uint64_t bytes,
                     uint64_t threshold) {
  uint64_t count = bytes / sizeof(uint4);
  uint64_t first = uint64_t{blockIdx.x} * blockDim.x * Vectors + threadIdx.x;
  uint4 loaded[Vectors] = {};
#pragma unroll
  for (int i = 0; i < Vectors; ++i)
    if (uint64_t at = first + i * blockDim.x; at < count)
      loaded[i] = from[at];

  uint32_t sum = 0;
#pragma unroll
  for (int i = 0; i < Vectors; ++i) {
    sum += loaded[i].x + loaded[i].y + loaded[i].z + loaded[i].w;
    if (uint64_t at = first + i * blockDim.x; Copy && at < count)
      static_cast<uint4 *>(to)[at] = loaded[i];
  }
  if (!Copy && sum >= threshold)
    atomicAdd(static_cast<uint32_t *>(to), sum);
}

#define KERNEL(name, vectors, copy)                                            \
  extern "C" __global__ void name##_##vectors(const uint4 *from, void *to,     \
                                              uint64_t bytes, uint64_t,        \
                                              uint64_t threshold) {            \
    move<vectors, copy>(from, to, bytes, threshold);                           \
  }

KERNEL(read, 2, false)
KERNEL(read, 4, false)
KERNEL(read, 16, false)
KERNEL(copy, 1, true)
KERNEL(copy, 2, true)
KERNEL(copy, 4, true)

extern "C" __global__ void empty() {}
