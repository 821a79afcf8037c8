//===- StreamApi.h - What CUDA's and HIP's APIs share -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Declared here, so that the runtime builds without either toolkit. The tests
// hold these declarations to the vendors' headers.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_STREAMAPI_H
#define SWEEP_RUNTIME_STREAMAPI_H

#include "Device.h"
#include "SharedLibrary.h"

namespace sweep::rt::streams {

using Result = int;
using Address = unsigned long long;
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

constexpr int jitErrorLogBuffer = 5;
constexpr int jitErrorLogBufferSizeBytes = 6;
constexpr uintptr_t launchBufferPointer = 1;
constexpr uintptr_t launchBufferSize = 2;

constexpr unsigned streamNonBlocking = 1;
/// Stream handles up to this one name a default stream of the current GPU.
constexpr unsigned streamPerThread = 2;

/// X(member, CUDA's name, its symbol's suffix, HIP's name, parameters).
/// cuEventElapsedTime has a _v2 with the same parameters, which older drivers
/// lack.
#define SWEEP_STREAM_FUNCTIONS(X)                                              \
  X(allocate, cuMemAlloc, "_v2", hipMalloc, (Address *, size_t))               \
  X(copyToDevice, cuMemcpyHtoDAsync, "_v2", hipMemcpyHtoDAsync,                \
    (Address, const void *, size_t, Stream))                                   \
  X(copyToHost, cuMemcpyDtoHAsync, "_v2", hipMemcpyDtoHAsync,                  \
    (void *, Address, size_t, Stream))                                         \
  X(countDevices, cuDeviceGetCount, "", hipGetDeviceCount, (int *))            \
  X(createEvent, cuEventCreate, "", hipEventCreateWithFlags,                   \
    (Event *, unsigned))                                                       \
  X(createStream, cuStreamCreate, "", hipStreamCreateWithFlags,                \
    (Stream *, unsigned))                                                      \
  X(destroyEvent, cuEventDestroy, "_v2", hipEventDestroy, (Event))             \
  X(destroyStream, cuStreamDestroy, "_v2", hipStreamDestroy, (Stream))         \
  X(free, cuMemFree, "_v2", hipFree, (Address))                                \
  X(getElapsedTime, cuEventElapsedTime, "", hipEventElapsedTime,               \
    (float *, Event, Event))                                                   \
  X(getFunction, cuModuleGetFunction, "", hipModuleGetFunction,                \
    (Function *, Module, const char *))                                        \
  X(getVersion, cuDriverGetVersion, "", hipDriverGetVersion, (int *))          \
  X(initialize, cuInit, "", hipInit, (unsigned))                               \
  X(launch, cuLaunchKernel, "", hipModuleLaunchKernel,                         \
    (Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
     unsigned, Stream, void **, void **))                                      \
  X(loadModule, cuModuleLoadDataEx, "", hipModuleLoadDataEx,                   \
    (Module *, const void *, unsigned, int *, void **))                        \
  X(recordEvent, cuEventRecord, "", hipEventRecord, (Event, Stream))           \
  X(synchronize, cuStreamSynchronize, "", hipStreamSynchronize, (Stream))      \
  X(unloadModule, cuModuleUnload, "", hipModuleUnload, (Module))

struct Gpu {
  int handle;
  /// The limits of one launch.
  uint64_t maxGroups, maxThreads;
  DeviceDescription description;
};

/// What a thread makes current before it calls: a CUDA context or a HIP device.
using Scope = uintptr_t;

/// One vendor's driver.
class Api {
public:
  struct Traits {
    const char *name;
    DLDeviceType deviceType;
    /// Ends the list of a launch's extra options.
    uintptr_t launchEnd;
    /// Whether the driver is safely asked to load another chip's image.
    bool triesOtherChips;
  };

  explicit Api(Traits traits) : traits(traits) {}
  virtual ~Api() = default;

  /// Calls `failAction` unless `result` is success.
  void check(Result result, const char *action, const char *subject = "") const;

  virtual std::string describe(Result result) const = 0;
  virtual Gpu inspect(int ordinal) const = 0;
  /// The scope that the vendor's own runtime uses for `gpu`.
  virtual Scope retain(const Gpu &gpu) const = 0;
  virtual void release(const Gpu &gpu) const noexcept = 0;
  /// `leave` takes what `enter` gave, and restores the caller's scope.
  virtual Scope enter(Scope scope) const = 0;
  virtual void leave(Scope entered) const noexcept = 0;
  /// A stream's scope, and its GPU's handle.
  virtual std::pair<Scope, int> findOwner(Stream stream) const = 0;

  const Traits traits;
// NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none.
#define SWEEP_DECLARE(member, cuda, suffix, hip, parameters)                   \
  Result(*member) parameters = nullptr;
  // NOLINTEND(bugprone-macro-parentheses)
  SWEEP_STREAM_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE
};

std::unique_ptr<Driver> createDriver(std::unique_ptr<Api> api);

} // namespace sweep::rt::streams

#endif // SWEEP_RUNTIME_STREAMAPI_H
