//===- Steps.h - The steps from LLVM IR to legal IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Declared in the order in which they run. A step may emit whatever a later one
// removes.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_SPIRV_STEPS_H
#define SWEEP_LIB_TARGET_SPIRV_STEPS_H

#include "../Legalize/EmulateFloats.h"
#include "../Legalize/Rewrite.h"

namespace sweep::spirv {

using namespace legalize;

/// Gives kernels their OpenCL ABI and resolves external functions.
llvm::Error prepareModule(llvm::Module &module);

/// Runs -O3, which leaves only kernels, then removes switches, freezes, hints,
/// constant expressions, and masked and bulk accesses.
llvm::Error optimize(llvm::Module &module);

/// Rewrites intrinsics that have no exact OpenCL builtin as plain instructions.
void expandIntrinsics(llvm::Function &kernel);

/// Replaces struct and array values by their fields.
llvm::Error splitAggregates(llvm::Function &kernel);

/// Rewrites as shifts the bitcasts and accesses that pack lanes in a way that
/// SPIR-V cannot.
void expandBitcasts(llvm::Function &kernel);

/// Leaves only vectors of 2, 4, 8 or 16 numbers of at most 64 bits.
llvm::Error splitVectors(llvm::Function &kernel);

// legalize::emulateFloats runs here.

/// Rounds integer widths other than 1 up to a power of two, at least 8.
llvm::Error promoteIntegers(llvm::Function &kernel);

/// Replaces integers of more than 64 bits by their halves.
llvm::Error splitIntegers(llvm::Function &kernel);

/// Turns math intrinsics into calls to OpenCL builtins.
void lowerMath(llvm::Function &kernel);

/// Turns atomics and fences into calls that spell out scope and semantics.
void lowerAtomics(llvm::Function &kernel);

/// Removes flags and metadata, apart from `!nontemporal`.
void dropHints(llvm::Function &kernel);

/// Folds what the steps above left redundant, creating nothing illegal.
void simplify(llvm::Module &module);

/// Restates legal IR in the forms that the back end and drivers get right.
void normalize(llvm::Module &module);

/// Refuses whatever is left that the back end would abort on or mistranslate.
llvm::Error checkLegal(llvm::Module &module);

} // namespace sweep::spirv

#endif // SWEEP_LIB_TARGET_SPIRV_STEPS_H
