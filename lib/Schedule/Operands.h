//===- Operands.h - Indexing, loading and storing tiles ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_OPERANDS_H
#define SWEEP_LIB_SCHEDULE_OPERANDS_H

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
  /// If not null, only this many lanes exist; it may exceed `lanes`.
  Val laneCount = {};
  /// If not null, implies every guard.
  Val isWhole = {};
  /// If not empty, each point's i64 distance from the first, all being in one
  /// row.
  llvm::SmallVector<Val> distances = {};
};

/// Reads and writes an op's operands, in the way that the planner promised for
/// this kernel.
class Operands {
public:
  explicit Operands(KernelBuilder &k);

  /// The axis that vectors lie along.
  const Axis laneAxis;

  /// The dimensions of `axis` that this kernel indexes.
  int64_t getRank(Axis axis) const;

  /// The point at step `base + delta` of the kept axis, where a step is
  /// `length` elements. `base` is an i64 that no inner loop changes.
  Cursor atSlice(Val base, Val delta, Val length);

  /// The same, along the folded axis from `slice`.
  Cursor atStep(const Cursor &slice, Val base, Val delta, Val length);

  /// The number of elements in that step, as an i32.
  Val getStepLength(Axis axis, Val base, Val delta, Val length);

  /// Moves some elements along the innermost dimension of `axis`.
  Cursor advance(const Cursor &from, Axis axis, Val elements);

  /// `count` vectors side by side, from `at` elements along `row`.
  Tile getRowTile(const Cursor &row, Val at, int64_t count, int64_t lanes) {
    return getTile(advance(row, Axis::Folded, at), count, k.i64(lanes), lanes);
  }

  /// `count` points that are `spacing` elements apart along the folded axis.
  Tile getTile(const Cursor &first, int64_t count, Val spacing, int64_t lanes);

  /// Issues all the tile's loads, then applies `map`.
  Partials load(const Tile &tile);

  /// `init` for the slices at the tile's one point; unset if there is none.
  Partial loadInit(const Tile &tile);

  /// Applies `finalize` and stores the outputs.
  void store(const Tile &tile, llvm::ArrayRef<Partial> results);

  /// Emits `body` twice if only a call knows which inputs follow the lanes:
  /// once with no test in it for the usual broadcast, where just the first
  /// does.
  Partial versionByBroadcast(const Combiner &combine,
                             llvm::function_ref<Partial()> body);

private:
  Val getStride(int64_t operand, Axis axis, int64_t dim);
  Val locate(Axis axis, Val base, Val delta,
             llvm::function_ref<Val(int64_t)> getStride);
  Cursor move(const Cursor &from, Axis axis, Val base, Val delta, Val length);
  mlir::Value getPointer(int64_t operand, const Cursor &at, int64_t lanes);
  int64_t getAlignment(mlir::Type element, int64_t lanes) const;
  mlir::Value orient(mlir::Value vector, int64_t lanes);
  mlir::Value getMask(const Tile &tile);
  Cursor following(const Tile &tile, size_t point, int64_t operand);
  void prefetch(mlir::Value pointer, int64_t bytesAhead);
  void prefetchStream(mlir::Value vector, int64_t vectorBytes, int64_t point);
  Values loadOperand(int64_t operand, const Tile &tile);
  mlir::Value getIndex(int64_t operand, const Cursor &at, int64_t lanes);
  void storeOperand(int64_t operand, const Tile &tile, mlir::ValueRange values);

  KernelBuilder &k;
  const Fold &fold;
  /// The stride from one lane to the next.
  int64_t direction;
  /// The inputs that may follow the lanes. At least one does.
  llvm::SmallVector<int64_t> followers;
  bool onlyFirstFollows;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_OPERANDS_H
