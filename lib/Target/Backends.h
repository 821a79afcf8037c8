//===- Backends.h - One constructor for each back end -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_BACKENDS_H
#define SWEEP_LIB_TARGET_BACKENDS_H

#include "sweep/Target/Backend.h"

namespace sweep {

std::unique_ptr<Backend> createHostBackend(const Target &target);
std::unique_ptr<Backend> createCudaBackend(const Target &target);
std::unique_ptr<Backend> createHipBackend(const Target &target);
std::unique_ptr<Backend> createMetalBackend(const Target &target);
std::unique_ptr<Backend> createOpenCLBackend(const Target &target);

} // namespace sweep

#endif // SWEEP_LIB_TARGET_BACKENDS_H
