//===- HipApi.h - What only HIP's API has -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_HIPAPI_H
#define SWEEP_RUNTIME_HIPAPI_H

#include "StreamApi.h"

namespace sweep::rt::streams {

/// HIP 5's hipDeviceProp_t, with room to spare. Later versions keep that layout
/// for the symbol without a suffix.
struct alignas(8) HipProperties {
  char name[256];
  char between[140];
  /// Such as "gfx942:sramecc+:xnack-".
  char gcnArchName[256];
  char rest[1024];
};

/// X(result, name, parameters).
#define SWEEP_HIP_FUNCTIONS(X)                                                 \
  X(Result, hipGetDevice, (int *))                                             \
  X(Result, hipGetDeviceProperties, (HipProperties *, int))                    \
  X(const char *, hipGetErrorName, (Result))                                   \
  X(int, hipGetStreamDeviceId, (Stream))                                       \
  X(Result, hipSetDevice, (int))

} // namespace sweep::rt::streams

#endif // SWEEP_RUNTIME_HIPAPI_H
