//===- Fold.h - One op, as the schedules see it -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_FOLD_H
#define SWEEP_LIB_SCHEDULE_FOLD_H

#include "sweep/Dialect/Sweep.h"
#include "sweep/Plan/Plan.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Target/Description.h"

namespace sweep {

enum class Axis { Kept, Folded };

/// Whether `kernel`'s vectors, or its lone elements, follow the kept axis.
bool sweepsColumns(plan::Kernel kernel);

/// An op on memrefs, flattened to pointers, extents and strides. Its values are
/// in the host code, and are constants where the types allow.
struct Fold {
  /// Emits the host code that reads the operands' layout.
  Fold(Emitter &host, FoldOpInterface op, const Capabilities &capabilities);

  struct Operand {
    plan::Role role;
    mlir::Type type;
    /// The first element lies `start` elements past the address `anchor`. An
    /// index has no anchor; it is `start` plus its offset.
    Val anchor, start;
    /// Along each iteration dimension; zero where extruded.
    llvm::SmallVector<Val> strides;
    /// The op's operand number, or the index's dimension.
    int64_t source;
  };

  /// The address of a memory operand's first element.
  Val getAddress(const Operand &operand) const;

  /// Whether `operand` may have a stride other than zero along `axis`.
  bool mayAdvance(const Operand &operand, Axis axis) const;

  /// The most dimensions that `axis` has after merging.
  int64_t getMaxRank(Axis axis) const {
    return axis == Axis::Kept ? keptRank : foldedRank;
  }

  const plan::Tile &getTile(plan::Kernel kernel) const {
    return spec.tiles[static_cast<int>(kernel)];
  }

  plan::Tile &getTile(plan::Kernel kernel) {
    return spec.tiles[static_cast<int>(kernel)];
  }

  /// The problem, if it is static, supposing that every anchor is aligned.
  std::optional<plan::Problem> getStaticProblem() const;

  mutable FoldOpInterface op;
  Capabilities capabilities;
  /// The partial's fields while they accumulate.
  llvm::SmallVector<mlir::Type> fields;
  llvm::SmallVector<Val> extents;
  llvm::SmallVector<Operand, 4> operands;
  plan::Spec spec = {};

private:
  void readOperands(Emitter &host);
  bool spansEveryDim(const Operand &operand) const;
  bool alwaysMerge(int64_t outer, int64_t inner) const;
  int64_t countDims(Axis axis) const;

  int64_t keptRank, foldedRank;
};

/// Decides which kernels `fold` needs, and the size of their tiles.
void chooseTiles(Fold &fold);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_FOLD_H
