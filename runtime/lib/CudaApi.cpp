//===- CudaApi.cpp - The CUDA driver API that we call ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CudaApi.h"
#include "Error.h"
#include "SharedLibrary.h"

using namespace sweep::rt;
using namespace sweep::rt::cuda;

Api::Api() {
  SharedLibrary library("libcuda.so.1", "install NVIDIA's driver");
#define SWEEP_BIND(name, suffix, parameters) library.bind(name, #name suffix);
  SWEEP_CUDA_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
}

std::string Api::describe(Result result) const {
  const char *name = nullptr;
  const char *text = nullptr;
  if (cuGetErrorName(result, &name) != success ||
      cuGetErrorString(result, &text) != success)
    return "CUDA error " + std::to_string(result);
  return std::string(text) + " (" + name + ")";
}

void Api::check(Result result, const char *action, const char *subject) const {
  if (result != success)
    failAction(getStatus(result), action, subject, describe(result));
}
