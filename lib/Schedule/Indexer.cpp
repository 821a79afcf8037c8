//===- Indexer.cpp - Where each operand's elements lie --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indexer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace sweep;
using plan::Kernel;
using plan::Role;

Indexer::Indexer(KernelBuilder &k)
    : laneAxis(sweepsColumns(k.kind) ? Axis::Kept : Axis::Folded), k(k),
      fold(k.fold),
      direction(laneAxis == Axis::Kept ? 1 : fold.spec.direction) {
  for (size_t input : llvm::seq(fold.op.getInputs().size()))
    if (fold.mayAdvance(fold.operands[input], laneAxis))
      followers.push_back(input);
  onlyFirstFollows = followers.size() == 1;
}

Partial Indexer::versionByBroadcast(const Combiner &combine,
                                    function_ref<Partial()> body) {
  if (followers.size() <= 1)
    return body();
  Val others = k.i64(0);
  for (int64_t input : llvm::drop_begin(followers))
    others = others | getStride(input, laneAxis, 0);
  auto specialized = [&] {
    llvm::SaveAndRestore assume(onlyFirstFollows, true);
    return body();
  };
  return combine.branch(others.equals(0), specialized, body);
}

//===----------------------------------------------------------------------===//
// Indexing
//===----------------------------------------------------------------------===//

Val Indexer::getStride(int64_t operand, Axis axis, int64_t dim) {
  const Fold::Operand &own = fold.operands[operand];
  // A known step lets LLVM compare the indices within a tile, as argmax does.
  if (own.role == Role::Index && dim == 0 && axis == Axis::Folded &&
      llvm::equal(fold.op.getFoldedDims(), ArrayRef(own.source)))
    return k.i64(*own.strides[own.source].getConstant());
  if (k.tile.lanes == 1 || k.kind == Kernel::Packed ||
      k.kind == Kernel::Transposed || axis != laneAxis || dim != 0 ||
      !fold.mayAdvance(own, axis))
    return k.stride(operand, axis, dim);
  if (own.role == Role::Output)
    return k.i64(direction);
  if (own.role == Role::Input && onlyFirstFollows)
    return k.i64(operand == followers.front() ? direction : 0);
  return k.stride(operand, axis, dim);
}

int64_t Indexer::getRank(Axis axis) const {
  bool flat = axis == Axis::Folded && fold.capabilities.isSimt() &&
              llvm::is_contained({Kernel::Rows, Kernel::Columns, Kernel::Staged,
                                  Kernel::StagedRows, Kernel::Slabs},
                                 k.kind);
  return flat ? 1 : std::max<int64_t>(fold.getMaxRank(axis), 1);
}

Val Indexer::locate(Axis axis, Val base, Val delta,
                    function_ref<Val(int64_t)> getStride) {
  int64_t rank = getRank(axis);
  if (rank == 1)
    return base * getStride(0) + delta.toI64() * getStride(0);

  Values extents, strides;
  for (int64_t dim : llvm::reverse(llvm::seq(rank))) {
    extents.push_back(dim ? k.extent(axis, dim)
                          : k.plan(axis, &plan::Axis::steps));
    strides.push_back(getStride(dim));
  }
  return k.wrap(
      k.emit<BroadcastIndexOp>(k.getI64Type(), base, delta, extents, strides));
}

Cursor Indexer::move(const Cursor &from, Axis axis, Val base, Val delta,
                     Val length) {
  Cursor to = from;
  for (auto [operand, offset] : llvm::enumerate(to))
    if (fold.mayAdvance(fold.operands[operand], axis))
      offset = offset + locate(axis, base, delta, [&](int64_t dim) {
                 Val stride = getStride(operand, axis, dim);
                 return dim == 0 ? stride * length : stride;
               });
  return to;
}

Cursor Indexer::atSlice(Val base, Val delta, Val length) {
  return move(Cursor(fold.operands.size(), k.i64(0)), Axis::Kept, base, delta,
              length);
}

Cursor Indexer::atStep(const Cursor &slice, Val base, Val delta, Val length) {
  return move(slice, Axis::Folded, base, delta, length);
}

Val Indexer::getStepLength(Axis axis, Val base, Val delta, Val length,
                           Val::Operand slack) {
  Val first = locate(axis, base, delta,
                     [&](int64_t dim) { return dim == 0 ? length : k.i64(0); });
  Val left = k.extent(axis, 0) - first;
  return k.select(left > length + slack, length, left).toI32();
}

Cursor Indexer::advance(const Cursor &from, Axis axis, Val elements) {
  Cursor to = from;
  Val distance = elements.toI64();
  for (auto [operand, offset] : llvm::enumerate(to))
    offset = offset + distance * getStride(operand, axis, 0);
  return to;
}

Tile Indexer::getTile(const Cursor &first, int64_t count, Val spacing,
                      int64_t lanes) {
  Tile tile = {{}, lanes};
  for (int64_t point : llvm::seq(count)) {
    tile.distances.push_back(spacing * point);
    tile.cursors.push_back(advance(first, Axis::Folded, tile.distances.back()));
  }
  return tile;
}

/// A tile's point, once `operand` is known to follow the lanes: its stride then
/// need not be read, so a row's vectors lie at fixed distances.
Cursor Indexer::following(const Tile &tile, size_t point, int64_t operand) {
  Cursor at = tile.cursors[point];
  if (laneAxis == Axis::Folded && !tile.distances.empty())
    at[operand] =
        tile.cursors.front()[operand] + tile.distances[point] * direction;
  return at;
}
