//===- Indexer.h - Where each operand's elements lie ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_INDEXER_H
#define SWEEP_LIB_SCHEDULE_INDEXER_H

#include "Combiner.h"

namespace sweep {

/// A point of the iteration space, as each operand's offset in elements.
using Cursor = llvm::SmallVector<Val>;

/// Some points, with a vector at each.
struct Tile {
  llvm::SmallVector<Cursor, 8> cursors;
  int64_t lanes;
  /// If not empty, only the points whose guard holds exist.
  llvm::SmallVector<Val> guards = {};
  /// If not null, only this many lanes exist; it may exceed `lanes`. In a
  /// packed vector it counts slabs.
  Val laneCount = {};
  /// If not null, implies every guard.
  Val isWhole = {};
  /// If not empty, each point's i64 distance from the first, all being in one
  /// row.
  llvm::SmallVector<Val> distances = {};
  /// If not null, a packed vector has only this many rows.
  Val packRows = {};
  /// In Transposed, where the first point lies in its run of a slab.
  Val row = {}, column = {};
};

/// Finds operands' offsets, knowing what the planner promised for this kernel.
class Indexer {
public:
  explicit Indexer(KernelBuilder &k);

  /// The axis that vectors lie along.
  const Axis laneAxis;

  /// The dimensions of `axis` that this kernel indexes.
  int64_t getRank(Axis axis) const;

  /// The point at step `base + delta` of the kept axis, where a step is
  /// `length` elements. `base` is an i64 that no inner loop changes.
  Cursor atSlice(Val base, Val delta, Val length);

  /// The same, along the folded axis from `slice`.
  Cursor atStep(const Cursor &slice, Val base, Val delta, Val length);

  /// The number of elements in that step, as an i32. The last step may be
  /// longer by up to `slack`.
  Val getStepLength(Axis axis, Val base, Val delta, Val length,
                    Val::Operand slack = 0);

  /// Moves some elements along the innermost dimension of `axis`.
  Cursor advance(const Cursor &from, Axis axis, Val elements);

  /// `count` vectors side by side, from `at` elements along `row`.
  Tile getRowTile(const Cursor &row, Val at, int64_t count, int64_t lanes) {
    return getTile(advance(row, Axis::Folded, at), count, k.i64(lanes), lanes);
  }

  /// `count` points that are `spacing` elements apart along the folded axis.
  Tile getTile(const Cursor &first, int64_t count, Val spacing, int64_t lanes);

  /// Emits `body` twice if only a call knows which inputs follow the lanes:
  /// once with no test in it for the usual broadcast, where just the first
  /// does.
  Partial versionByBroadcast(const Combiner &combine,
                             llvm::function_ref<Partial()> body);

protected:
  Val getStride(int64_t operand, Axis axis, int64_t dim);
  Cursor following(const Tile &tile, size_t point, int64_t operand);

  KernelBuilder &k;
  const Fold &fold;
  /// The stride from one lane to the next.
  const int64_t direction;

private:
  Val locate(Axis axis, Val base, Val delta,
             llvm::function_ref<Val(int64_t)> getStride);
  Cursor move(const Cursor &from, Axis axis, Val base, Val delta, Val length);

  /// The inputs that may follow the lanes. At least one does.
  llvm::SmallVector<int64_t> followers;
  bool onlyFirstFollows;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_INDEXER_H
