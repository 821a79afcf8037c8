//===- LevelZeroApi.cpp - The Level Zero calls that we make ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LevelZeroApi.h"

#include "Error.h"

#include <cstdio>

using namespace sweep::rt::ze;

Api::Api()
    : library({"libze_loader.so.1"},
              "install Level Zero's loader and Intel's GPU driver") {
#define SWEEP_BIND(name) library.bind(name, #name);
  SWEEP_LEVEL_ZERO_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
}

void Api::check(ze_result_t result, const char *action, const char *subject) {
  switch (result) {
  case ZE_RESULT_SUCCESS:
    return;
  case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
  case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
  case ZE_RESULT_ERROR_UNSUPPORTED_SIZE:
    failAction(SWEEP_OUT_OF_MEMORY, action, subject, "out of memory");
  case ZE_RESULT_ERROR_UNINITIALIZED:
    failAction(SWEEP_UNAVAILABLE, action, subject,
               "the loader finds no driver with a GPU");
  default:
    char text[32];
    std::snprintf(text, sizeof(text), "Level Zero error 0x%x", result);
    failAction(SWEEP_DRIVER_ERROR, action, subject, text);
  }
}

std::pair<ze_context_handle_t, ze_device_handle_t>
Api::findOwner(ze_command_list_handle_t list) const {
  ze_result_t (*getContext)(ze_command_list_handle_t, ze_context_handle_t *);
  ze_result_t (*getDevice)(ze_command_list_handle_t, ze_device_handle_t *);
  library.bind(getContext, "zeCommandListGetContextHandle");
  library.bind(getDevice, "zeCommandListGetDeviceHandle");
  std::pair<ze_context_handle_t, ze_device_handle_t> owner;
  check(getContext(list, &owner.first), "find the command list's context");
  check(getDevice(list, &owner.second), "find the command list's GPU");
  return owner;
}
