//===- EmulateFloats.h - half and bfloat through float ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_LEGALIZE_EMULATEFLOATS_H
#define SWEEP_LIB_TARGET_LEGALIZE_EMULATEFLOATS_H

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace sweep::legalize {

/// Holds half and bfloat in i16 and computes on them in float.
llvm::Error emulateFloats(llvm::Function &kernel);

/// The same for bfloat alone.
llvm::Error emulateBFloat(llvm::Function &kernel);

} // namespace sweep::legalize

#endif // SWEEP_LIB_TARGET_LEGALIZE_EMULATEFLOATS_H
