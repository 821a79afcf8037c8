//===- OpenCLApi.cpp - The OpenCL API that we call ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCLApi.h"
#include "Error.h"
#include "SharedLibrary.h"

using namespace sweep::rt;

opencl::Api::Api() {
  SharedLibrary library({"libOpenCL.so.1"}, "install an OpenCL ICD loader");
#define SWEEP_BIND(name) library.bind(name, #name);
  SWEEP_OPENCL_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
}

std::string opencl::describe(cl_int result) {
  switch (result) {
#define SWEEP_NAME(code)                                                       \
  case code:                                                                   \
    return #code
    SWEEP_NAME(CL_BUILD_PROGRAM_FAILURE);
    SWEEP_NAME(CL_COMPILER_NOT_AVAILABLE);
    SWEEP_NAME(CL_DEVICE_NOT_AVAILABLE);
    SWEEP_NAME(CL_INVALID_ARG_INDEX);
    SWEEP_NAME(CL_INVALID_ARG_SIZE);
    SWEEP_NAME(CL_INVALID_ARG_VALUE);
    SWEEP_NAME(CL_INVALID_BINARY);
    SWEEP_NAME(CL_INVALID_BUFFER_SIZE);
    SWEEP_NAME(CL_INVALID_COMMAND_QUEUE);
    SWEEP_NAME(CL_INVALID_CONTEXT);
    SWEEP_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    SWEEP_NAME(CL_INVALID_KERNEL_ARGS);
    SWEEP_NAME(CL_INVALID_KERNEL_NAME);
    SWEEP_NAME(CL_INVALID_MEM_OBJECT);
    SWEEP_NAME(CL_INVALID_OPERATION);
    SWEEP_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    SWEEP_NAME(CL_INVALID_VALUE);
    SWEEP_NAME(CL_INVALID_WORK_GROUP_SIZE);
    SWEEP_NAME(CL_INVALID_WORK_ITEM_SIZE);
    SWEEP_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    SWEEP_NAME(CL_OUT_OF_HOST_MEMORY);
    SWEEP_NAME(CL_OUT_OF_RESOURCES);
#undef SWEEP_NAME
  default:
    return "OpenCL error " + std::to_string(result);
  }
}

void opencl::check(cl_int result, const char *action, const char *subject) {
  if (result == CL_SUCCESS)
    return;
  bool outOfMemory = result == CL_OUT_OF_HOST_MEMORY ||
                     result == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                     result == CL_INVALID_BUFFER_SIZE;
  failAction(outOfMemory ? SWEEP_OUT_OF_MEMORY : SWEEP_DRIVER_ERROR, action,
             subject, describe(result));
}
