//===- Dataflow.h - Who writes and reads an array ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The same questions for tensors and memrefs.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_FUSE_DATAFLOW_H
#define SWEEP_LIB_FUSE_DATAFLOW_H

#include "Draft.h"

#include "mlir/Analysis/AliasAnalysis.h"

namespace sweep::fuse {

/// The same elements, in the array before any reshapes that only add or drop
/// unit dimensions.
Access skipUnitReshapes(Access access);

/// The array that holds an output once `op` has run.
mlir::Value getWritten(FoldOpInterface op, unsigned output);

/// A fold's output, and all that becomes of it.
struct Intermediate {
  FoldOpInterface writer;
  unsigned output;
  /// Inputs of folds, perhaps through unit reshapes.
  llvm::SmallVector<mlir::OpOperand *> reads;
  bool hasOtherUses = false;
};

/// Empty unless a fold in `reader`'s block gives `array` all its values.
std::optional<Intermediate> findIntermediate(mlir::Value array,
                                             mlir::Operation *reader);

void eraseUnusedViews(mlir::Value array);

/// The same, and then erases whatever makes `array`, if nothing reads it.
void eraseIfUnused(mlir::Value array);

/// Whether memory lets one fold's work move to another in the same block.
class Motion {
public:
  Motion(mlir::Operation *root, bool checkedOverlap)
      : aliases(root), checkedOverlap(checkedOverlap) {}

  /// Whether `reader` may read `producer`'s inputs in its stead.
  bool canSink(FoldOpInterface producer, FoldOpInterface reader);

  /// Whether `later` may become part of `earlier`. It moves the ops that
  /// `later` needs up, if they are harmless. With `throughInputs`, its inputs
  /// come from `earlier` directly.
  bool hoist(FoldOpInterface later, FoldOpInterface earlier,
             bool throughInputs);

private:
  bool mayOverlap(mlir::Value a, mlir::Value b, FoldOpInterface merged);
  bool isDisturbed(mlir::Value array, bool byReads, mlir::Operation *first,
                   mlir::Operation *last);

  mlir::AliasAnalysis aliases;
  bool checkedOverlap;
};

} // namespace sweep::fuse

#endif // SWEEP_LIB_FUSE_DATAFLOW_H
