//===- LevelZeroApi.h - The Level Zero calls that we make -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_LEVELZEROAPI_H
#define SWEEP_RUNTIME_LEVELZEROAPI_H

#include "SharedLibrary.h"

#include <level_zero/ze_api.h>

#include <memory>

namespace sweep::rt::ze {

#define SWEEP_LEVEL_ZERO_FUNCTIONS(X)                                          \
  X(zeCommandListAppendBarrier)                                                \
  X(zeCommandListAppendLaunchKernel)                                           \
  X(zeCommandListAppendMemoryCopy)                                             \
  X(zeCommandListAppendWriteGlobalTimestamp)                                   \
  X(zeCommandListCreateImmediate)                                              \
  X(zeCommandListDestroy)                                                      \
  X(zeContextCreate)                                                           \
  X(zeContextDestroy)                                                          \
  X(zeDeviceGet)                                                               \
  X(zeDeviceGetCommandQueueGroupProperties)                                    \
  X(zeDeviceGetComputeProperties)                                              \
  X(zeDeviceGetModuleProperties)                                               \
  X(zeDeviceGetProperties)                                                     \
  X(zeDriverGet)                                                               \
  X(zeEventCreate)                                                             \
  X(zeEventDestroy)                                                            \
  X(zeEventHostReset)                                                          \
  X(zeEventHostSynchronize)                                                    \
  X(zeEventPoolCreate)                                                         \
  X(zeEventPoolDestroy)                                                        \
  X(zeInit)                                                                    \
  X(zeKernelCreate)                                                            \
  X(zeKernelDestroy)                                                           \
  X(zeKernelGetProperties)                                                     \
  X(zeKernelSetArgumentValue)                                                  \
  X(zeKernelSetGroupSize)                                                      \
  X(zeMemAllocDevice)                                                          \
  X(zeMemFree)                                                                 \
  X(zeModuleBuildLogDestroy)                                                   \
  X(zeModuleBuildLogGetString)                                                 \
  X(zeModuleCreate)                                                            \
  X(zeModuleDestroy)

struct Api {
  /// Opens the loader.
  Api();

  /// Calls `failAction` unless `result` is success.
  static void check(ze_result_t result, const char *action,
                    const char *subject = "");

  /// The context and device of a command list. It needs Level Zero 1.9.
  std::pair<ze_context_handle_t, ze_device_handle_t>
  findOwner(ze_command_list_handle_t list) const;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SWEEP_DECLARE(name) decltype(&::name) name;
  SWEEP_LEVEL_ZERO_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE

private:
  SharedLibrary library;
};

/// An object with the function that destroys it.
template <typename Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, ze_result_t (*)(Handle)>;

/// `create` is given the place for the handle.
template <typename Handle, typename Create>
Owned<Handle> make(ze_result_t (*destroy)(Handle), const char *action,
                   Create create, const char *subject = "") {
  Handle handle = nullptr;
  Api::check(create(&handle), action, subject);
  return {handle, destroy};
}

} // namespace sweep::rt::ze

#endif // SWEEP_RUNTIME_LEVELZEROAPI_H
