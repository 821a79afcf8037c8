//===- Draft.h - A fold that is being put together --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_FUSE_DRAFT_H
#define SWEEP_LIB_FUSE_DRAFT_H

#include "sweep/Dialect/FoldBuilder.h"

namespace sweep::fuse {

using Values = llvm::SmallVector<mlir::Value>;

/// An array, and where each point of an iteration space lies in it.
struct Access {
  mlir::Value array;
  mlir::AffineMap map;

  bool operator==(const Access &) const = default;
};

/// An op's operands, each with an indexing map, and its other parts. The
/// iteration space stays that of the op.
struct Draft {
  explicit Draft(FoldOpInterface op);

  /// Gives its position, which may be that of an equal one.
  unsigned addInput(const Access &access);

  /// Whether `map` indexes every dimension that may have several points.
  bool spans(mlir::AffineMap map) const;

  /// Whether an op can state it.
  bool isValid() const;

  /// Emits the op before the original, which stays.
  FoldOpInterface build();

  mutable FoldOpInterface op;
  llvm::SmallVector<Access> inputs, outputs;
  /// A dynamic extent may turn out to be 1 and repeat, which only NumPy's rules
  /// can say. The maps must then be the ones that those rules imply.
  bool extrudes = false;
  /// Without inputs, outputs or maps.
  FoldParts parts;

private:
  bool followsNumPy() const;
};

/// Emits `region`; an absent one passes its arguments on. `dims` gives each of
/// its dimensions in terms of the fold that is being built.
Values emitRegion(mlir::OpBuilder &builder, mlir::Region &region,
                  mlir::ValueRange arguments, mlir::AffineMap dims = {});

/// Whether `op` is a map, and applies no operator.
bool isElementwise(FoldOpInterface op);

bool usesIndices(FoldOpInterface op);

/// The scalar ops in its regions.
int countOps(FoldOpInterface op);

/// Whether the regions of both together are small enough to compile quickly.
bool fitTogether(FoldOpInterface first, FoldOpInterface second);

} // namespace sweep::fuse

#endif // SWEEP_LIB_FUSE_DRAFT_H
