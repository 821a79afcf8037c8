//===- Permute.h - Moving lanes to places chosen at run time ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No upstream op does this in one step, and LLVM finds the instruction only
// while the indices stay in the same block. So it is a call of a small
// function, which a back end may replace.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_PERMUTE_H
#define SWEEP_SUPPORT_PERMUTE_H

#include "sweep/Support/Emitter.h"

namespace sweep {

/// Lane i of the result is lane `indices[i]` of `vector`, or any lane if that
/// is out of range. Both have one type: a power of two of i8, i16 or i32.
mlir::Value permuteWords(Emitter &emitter, mlir::Operation *module,
                         mlir::Value vector, mlir::Value indices);

/// Replaces each call by what `permute` emits for the same operands, unless
/// that is null.
void replacePermutes(
    mlir::Operation *kernel,
    llvm::function_ref<mlir::Value(Emitter &, mlir::Value, mlir::Value)>
        permute);

} // namespace sweep

#endif // SWEEP_SUPPORT_PERMUTE_H
