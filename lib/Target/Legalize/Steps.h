//===- Steps.h - The steps from LLVM IR to legal IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For targets whose drivers take only a small part of LLVM IR. The steps are
// declared in the order in which they run, and each may emit whatever a later
// one removes. A kernel is a function with the `spir_kernel` convention.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_LEGALIZE_STEPS_H
#define SWEEP_LIB_TARGET_LEGALIZE_STEPS_H

#include "Rewrite.h"

namespace sweep::legalize {

/// The types that a target has, beyond integers of up to 64 bits and float.
struct Limits {
  bool allowsLanes(unsigned lanes) const {
    // Three are left out, since they take the space of four.
    return lanes >= 2 && lanes <= maxLanes && llvm::isPowerOf2_32(lanes);
  }

  unsigned maxLanes;
  bool hasHalf, hasDouble;
};

/// Runs LLVM's verifier, and names `stage` if it fails.
llvm::Error verify(llvm::Module &module, llvm::StringRef stage);

/// Runs -O3, which leaves only kernels, then removes switches, freezes, hints,
/// constant expressions, and masked and bulk accesses.
llvm::Error optimize(llvm::Module &module);

/// Rewrites intrinsics that no driver has exactly as plain instructions.
void expandIntrinsics(llvm::Function &kernel);

/// Runs the next six steps.
llvm::Error legalizeTypes(llvm::Function &kernel, Limits limits);

/// Replaces struct and array values by their fields.
llvm::Error splitAggregates(llvm::Function &kernel);

/// Rewrites as shifts the bitcasts and accesses that pack illegal lanes.
void expandBitcasts(llvm::Function &kernel, Limits limits);

/// Leaves only vectors of legal length, of numbers of at most 64 bits.
llvm::Error splitVectors(llvm::Function &kernel, Limits limits);

/// Holds bfloat, and perhaps half, in i16 and computes on them in float.
llvm::Error emulateFloats(llvm::Function &kernel, bool alsoHalf);

/// Rounds integer widths other than 1 up to a power of two, at least 8.
llvm::Error promoteIntegers(llvm::Function &kernel);

/// Replaces integers of more than 64 bits by their halves.
llvm::Error splitIntegers(llvm::Function &kernel);

/// Removes flags and metadata, apart from `!nontemporal`.
void dropHints(llvm::Function &kernel);

/// Folds what the steps above left redundant, creating nothing illegal.
void simplify(llvm::Module &module);

/// Restates legal IR in the forms that back ends and drivers get right.
void normalize(llvm::Module &module);

/// Refuses whatever is left that they would abort on or mistranslate.
llvm::Error checkLegal(llvm::Module &module, Limits limits);

} // namespace sweep::legalize

#endif // SWEEP_LIB_TARGET_LEGALIZE_STEPS_H
