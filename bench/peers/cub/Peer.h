//===- Peer.h - What every CUB peer shares ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PEERS_CUB_PEER_H
#define SWEEP_PEERS_CUB_PEER_H

// Without nvcc, the same peers run on the host, to be checked.
#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_transform.cuh>
#else
#include "SerialCub.h"
#endif

#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/iterator>
#include <cuda/stream>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <climits>
#include <cstdint>

#define ANYWHERE __host__ __device__

/// Exports a function of a `Call` as one variant of a row's key.
#define PEER(key, variant, rank, ...)                                          \
  extern "C" __attribute__((visibility("default"))) int                        \
  sweep_cub_##key##_##variant(void *const *inputs, void *const *outputs,       \
                              const int64_t *extents, const int64_t *strides,  \
                              void *temp, size_t *tempBytes, void *stream) {   \
    sweep::peers::Call call{                                                   \
        inputs, outputs, extents,    strides,                                  \
        rank,   temp,    *tempBytes, static_cast<cudaStream_t>(stream)};       \
    return call.fits() ? __VA_ARGS__(call) : sweep::peers::kUnsuited;          \
  }

namespace sweep::peers {

/// What a variant returns for a shape that it is not written for.
constexpr cudaError_t kUnsuited = cudaErrorNotSupported;

/// Only the peers of a view read its strides. All other arrays are dense, and
/// aligned as cudaMalloc aligns them.
struct Call {
  void *const *inputs, *const *outputs;
  const int64_t *extents, *strides;
  int rank;
  void *temp;
  size_t &tempBytes;
  cudaStream_t stream;

  template <typename T>
  const T *in(int position = 0) const {
    return static_cast<const T *>(inputs[position]);
  }
  template <typename T>
  T *out(int position = 0) const {
    return static_cast<T *>(outputs[position]);
  }
  int extent(int dim) const { return static_cast<int>(extents[dim]); }
  int inner() const { return extent(rank - 1); }
  int64_t countElements() const {
    int64_t count = 1;
    for (int dim = 0; dim < rank; ++dim)
      count *= extents[dim];
    return count;
  }
  /// CUB is fastest with 32-bit offsets. Half their range is left for padding.
  bool fits() const {
    return countElements() > 0 && countElements() <= INT_MAX / 2 + 1;
  }
  int size() const { return static_cast<int>(countElements()); }
};

/// Adjacent elements, moved by the widest instructions that their size allows.
template <typename T, int N>
struct alignas(sizeof(T) * N % 16 == 0 ? 16 : sizeof(T)) Pack {
  T at[N];

  friend ANYWHERE Pack operator+(Pack left, const Pack &right) {
    for (int i = 0; i < N; ++i)
      left.at[i] += right.at[i];
    return left;
  }
};

using Plus = cuda::std::plus<>;
using Divisor = cuda::fast_mod_div<int>;

/// The iterator over `load(0)`, `load(1)` and so on.
template <typename Load>
auto reading(Load load) {
  return cuda::transform_iterator(cuda::counting_iterator<int>(0), load);
}

/// The iterator that calls `store(position, value)`.
template <typename Store>
auto writing(Store store) {
  return cuda::tabulate_output_iterator<Store, int>(store, 0);
}

/// Where each segment starts, for CUB's segmented primitives.
inline auto segmentStarts(int length) {
  return cuda::strided_iterator(cuda::counting_iterator<int>(0), length);
}

template <typename T>
struct StoreNarrowed {
  T *out;

  ANYWHERE void operator()(int i, float value) const { out[i] = T(value); }
};

/// Gives each thread one row of a fixed, small length.
template <int Length, typename Out, typename Function>
cudaError_t transformRows(const Call &call, Function function) {
  if (call.inner() != Length)
    return kUnsuited;
  if (!call.temp) {
    call.tempBytes = 1;
    return cudaSuccess;
  }
  return cub::DeviceTransform::Transform(call.in<Pack<float, Length>>(),
                                         call.out<Out>(), call.size() / Length,
                                         function, call.stream);
}

} // namespace sweep::peers

#endif // SWEEP_PEERS_CUB_PEER_H
