//===- Recorder.cpp - A CUDA runtime that runs nothing --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUB picks its kernels and grids on the host. Linked in place of cudart, this
// lets it do so without a GPU, and reports each launch.
//
//===----------------------------------------------------------------------===//

#include <cuda_runtime_api.h>

#include <algorithm>
#include <climits>
#include <map>

namespace {
using Listener = void (*)(const char *symbol, int groups, int threads,
                          int sharedBytes);
struct {
  int version, units, sharedBytes;
  Listener listener;
} chip;
cudaLaunchConfig_t pushed;

/// Kernels register themselves during static initialisation.
std::map<const void *, const char *> &getSymbols() {
  static std::map<const void *, const char *> symbols;
  return symbols;
}

template <typename T, typename Value>
cudaError_t give(T *result, Value value) {
  *result = value;
  return cudaSuccess;
}

cudaError_t record(const void *kernel, dim3 grid, dim3 block, size_t shared) {
  chip.listener(getSymbols().at(kernel), grid.x * grid.y * grid.z,
                block.x * block.y * block.z, shared);
  return cudaSuccess;
}
} // namespace

extern "C" {
/// `version` is 90 for sm_90.
__attribute__((visibility("default"))) void
sweep_record(int version, int units, int sharedBytes, Listener listener) {
  chip = {version, units, sharedBytes, listener};
}

void **__cudaRegisterFatBinary(void *) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
void __cudaRegisterVar(void **, ...) {}
void __cudaRegisterFunction(void **, const char *kernel, char *,
                            const char *symbol, ...) {
  getSymbols()[kernel] = symbol;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                     cudaStream_t) {
  pushed = {grid, block, shared};
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       void *) {
  *grid = pushed.gridDim;
  *block = pushed.blockDim;
  return give(shared, pushed.dynamicSmemBytes);
}
cudaError_t __cudaGetKernel(const void **handle, const void *kernel) {
  return give(handle, kernel);
}
cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block,
                               void **, size_t shared, cudaStream_t) {
  return record(kernel, grid, block, shared);
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
                                const void *kernel, void **) {
  return record(kernel, config->gridDim, config->blockDim,
                config->dynamicSmemBytes);
}

cudaError_t cudaGetDevice(int *device) { return give(device, 0); }
cudaError_t cudaGetDeviceCount(int *count) { return give(count, 1); }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute, int) {
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                  const void *) {
  *attributes = {};
  attributes->maxDynamicSharedSizeBytes = 48 << 10;
  attributes->ptxVersion = attributes->binaryVersion = chip.version;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
  switch (attribute) {
  case cudaDevAttrMultiProcessorCount:
    return give(value, chip.units);
  case cudaDevAttrMaxGridDimX:
    return give(value, INT_MAX);
  case cudaDevAttrComputeCapabilityMajor:
    return give(value, chip.version / 10);
  case cudaDevAttrComputeCapabilityMinor:
    return give(value, chip.version % 10);
  case cudaDevAttrMaxSharedMemoryPerBlock:
    return give(value, 48 << 10);
  case cudaDevAttrReservedSharedMemoryPerBlock:
    return give(value, 1024);
  case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    return give(value, chip.sharedBytes - 1024);
  default:
    return cudaErrorInvalidValue;
  }
}

/// It ignores registers, so a grid that CUB sizes by it may be too large.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *groups, const void *, int threads, size_t shared, unsigned) {
  return give(groups, std::min<int>(2048 / threads,
                                    chip.sharedBytes / (shared + 1024)));
}
}
