//===- CudaApi.h - The CUDA driver API that we call -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Declared here, so that the runtime builds without the CUDA toolkit.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_CUDAAPI_H
#define SWEEP_RUNTIME_CUDAAPI_H

#include "sweep-c/Runtime.h"

#include <string>

namespace sweep::rt::cuda {

using Result = int;
using DeviceHandle = int;
using Address = unsigned long long;
using ContextHandle = struct OpaqueContext *;
using Event = struct OpaqueEvent *;
using Function = struct OpaqueFunction *;
using Module = struct OpaqueModule *;
using Stream = struct OpaqueStream *;

constexpr Result success = 0;
constexpr Result errorOutOfMemory = 2;
constexpr Result errorInvalidImage = 200;
constexpr Result errorNoBinaryForGpu = 209;
constexpr Result errorInvalidPtx = 218;
constexpr Result errorUnsupportedPtxVersion = 222;
constexpr Result errorInvalidSource = 300;

constexpr int attributeMaxGridDimX = 5;
constexpr int attributeComputeCapabilityMajor = 75;
constexpr int attributeComputeCapabilityMinor = 76;

constexpr int jitErrorLogBuffer = 5;
constexpr int jitErrorLogBufferSizeBytes = 6;

constexpr unsigned streamNonBlocking = 1;
/// Stream handles up to this one name a default stream of the current context.
constexpr unsigned streamPerThread = 2;

/// X(name, symbol suffix, parameters). cuEventElapsedTime has a _v2 with the
/// same parameters, which older drivers lack.
#define SWEEP_CUDA_FUNCTIONS(X)                                                \
  X(cuCtxGetDevice, "", (DeviceHandle *))                                      \
  X(cuCtxPopCurrent, "_v2", (ContextHandle *))                                 \
  X(cuCtxPushCurrent, "_v2", (ContextHandle))                                  \
  X(cuDeviceGet, "", (DeviceHandle *, int))                                    \
  X(cuDeviceGetAttribute, "", (int *, int, DeviceHandle))                      \
  X(cuDeviceGetCount, "", (int *))                                             \
  X(cuDeviceGetName, "", (char *, int, DeviceHandle))                          \
  X(cuDevicePrimaryCtxRelease, "_v2", (DeviceHandle))                          \
  X(cuDevicePrimaryCtxRetain, "", (ContextHandle *, DeviceHandle))             \
  X(cuDriverGetVersion, "", (int *))                                           \
  X(cuEventCreate, "", (Event *, unsigned))                                    \
  X(cuEventDestroy, "_v2", (Event))                                            \
  X(cuEventElapsedTime, "", (float *, Event, Event))                           \
  X(cuEventRecord, "", (Event, Stream))                                        \
  X(cuGetErrorName, "", (Result, const char **))                               \
  X(cuGetErrorString, "", (Result, const char **))                             \
  X(cuInit, "", (unsigned))                                                    \
  X(cuLaunchKernel, "",                                                        \
    (Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
     unsigned, Stream, void **, void **))                                      \
  X(cuMemAlloc, "_v2", (Address *, size_t))                                    \
  X(cuMemFree, "_v2", (Address))                                               \
  X(cuMemcpyDtoHAsync, "_v2", (void *, Address, size_t, Stream))               \
  X(cuMemcpyHtoDAsync, "_v2", (Address, const void *, size_t, Stream))         \
  X(cuModuleGetFunction, "", (Function *, Module, const char *))               \
  X(cuModuleLoadDataEx, "",                                                    \
    (Module *, const void *, unsigned, int *, void **))                        \
  X(cuModuleUnload, "", (Module))                                              \
  X(cuStreamCreate, "", (Stream *, unsigned))                                  \
  X(cuStreamDestroy, "_v2", (Stream))                                          \
  X(cuStreamGetCtx, "", (Stream, ContextHandle *))                             \
  X(cuStreamSynchronize, "", (Stream))

constexpr sweep_status getStatus(Result failure) {
  return failure == errorOutOfMemory ? SWEEP_OUT_OF_MEMORY : SWEEP_DRIVER_ERROR;
}

struct Api {
  /// Opens the driver's library.
  Api();

  std::string describe(Result result) const;

  /// Calls `failAction` unless `result` is success.
  void check(Result result, const char *action, const char *subject = "") const;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SWEEP_DECLARE(name, suffix, parameters) Result(*name) parameters;
  SWEEP_CUDA_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE
};

} // namespace sweep::rt::cuda

#endif // SWEEP_RUNTIME_CUDAAPI_H
