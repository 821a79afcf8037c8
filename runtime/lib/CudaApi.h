//===- CudaApi.h - What only CUDA's API has ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_CUDAAPI_H
#define SWEEP_RUNTIME_CUDAAPI_H

#include "StreamApi.h"

namespace sweep::rt::streams {

using CudaContext = struct OpaqueContext *;

constexpr int attributeMaxGridDimX = 5;
constexpr int attributeComputeCapabilityMajor = 75;
constexpr int attributeComputeCapabilityMinor = 76;

/// X(name, symbol suffix, parameters).
#define SWEEP_CUDA_FUNCTIONS(X)                                                \
  X(cuCtxGetDevice, "", (int *))                                               \
  X(cuCtxPopCurrent, "_v2", (CudaContext *))                                   \
  X(cuCtxPushCurrent, "_v2", (CudaContext))                                    \
  X(cuDeviceGet, "", (int *, int))                                             \
  X(cuDeviceGetAttribute, "", (int *, int, int))                               \
  X(cuDeviceGetName, "", (char *, int, int))                                   \
  X(cuDevicePrimaryCtxRelease, "_v2", (int))                                   \
  X(cuDevicePrimaryCtxRetain, "", (CudaContext *, int))                        \
  X(cuGetErrorName, "", (Result, const char **))                               \
  X(cuGetErrorString, "", (Result, const char **))                             \
  X(cuStreamGetCtx, "", (Stream, CudaContext *))

} // namespace sweep::rt::streams

#endif // SWEEP_RUNTIME_CUDAAPI_H
