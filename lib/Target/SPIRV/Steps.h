//===- Steps.h - What SPIR-V adds to legalisation ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_SPIRV_STEPS_H
#define SWEEP_LIB_TARGET_SPIRV_STEPS_H

#include "../Legalize/Steps.h"

namespace sweep::spirv {

using namespace legalize;

/// Gives kernels their OpenCL ABI and resolves external functions.
llvm::Error prepareModule(llvm::Module &module);

/// Turns math intrinsics into calls to OpenCL builtins.
void lowerMath(llvm::Function &kernel);

/// Turns atomics and fences into calls that spell out scope and semantics.
void lowerAtomics(llvm::Function &kernel);

} // namespace sweep::spirv

#endif // SWEEP_LIB_TARGET_SPIRV_STEPS_H
