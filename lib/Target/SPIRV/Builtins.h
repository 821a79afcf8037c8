//===- Builtins.h - Calls to OpenCL builtins --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_SPIRV_BUILTINS_H
#define SWEEP_LIB_TARGET_SPIRV_BUILTINS_H

#include "../Legalize/Rewrite.h"

namespace sweep::spirv {

using namespace legalize;

/// Calls the overload of an OpenCL or `__spirv_` builtin for `arguments`. The
/// back end turns the call into an instruction.
llvm::CallInst *callBuiltin(Builder &b, llvm::StringRef name, llvm::Type *type,
                            llvm::ArrayRef<llvm::Value *> arguments);

/// Whether OpenCL has a function `name` from `arity` floats to a float that
/// means what libm's does.
bool isMathBuiltin(llvm::StringRef name, unsigned arity);

/// Whether `function` is a work-item, barrier or subgroup builtin that the
/// input may call.
bool isWorkItemBuiltin(const llvm::Function &function);

} // namespace sweep::spirv

#endif // SWEEP_LIB_TARGET_SPIRV_BUILTINS_H
