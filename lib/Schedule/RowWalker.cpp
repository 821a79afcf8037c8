//===- RowWalker.cpp - Vectors along a row on a CPU -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RowWalker.h"

#include "Lanes.h"

using namespace mlir;
using namespace sweep;

RowWalker::Run RowWalker::getRun(const Cursor &row, Val base, Val delta) {
  Val length = k.plan(&plan::Plan::runLength);
  return {operands.atStep(row, base, delta, length),
          operands.getStepLength(Axis::Folded, base, delta, length, lanes - 1)};
}

Partial RowWalker::walk(const Run &run, const Combiner &with, Prefix prefix,
                        Step step) {
  Val begin = k.i32(0);
  for (int64_t vectors : llvm::SmallSetVector<int64_t, 2>(
           llvm::from_range, ArrayRef<int64_t>{k.tile.unroll, 1})) {
    Val end = run.length & -(vectors * lanes);
    prefix.local = with.repeat(
        begin, end, vectors * lanes, prefix,
        [&](Val at, const Prefix &current) {
          return step(operands.getRowTile(run.start, at, vectors, lanes),
                      current);
        });
    begin = end;
  }
  if (lanes == 1)
    return prefix.local;
  auto takeRest = [&] {
    Tile rest = operands.getRowTile(run.start, begin, 1, lanes);
    rest.laneCount = run.length & (lanes - 1);
    return step(rest, prefix);
  };
  return with.branch(begin < run.length, takeRest,
                     [&] { return prefix.local; });
}

Partial RowWalker::foldByLane(const Run &run, const Prefix &prefix) {
  return walk(
      run, combineLanes, prefix, [&](const Tile &tile, const Prefix &current) {
        Partial merged =
            combineLanes(current.local, combineLanes.fold(operands.load(tile)));
        if (tile.laneCount.isNull())
          return merged;
        // Either a whole vector has set the other lanes, or no run has them.
        Values others = combineLanes.getFields(current.local);
        return Partial{k.selectEach(getLaneMask(k, tile.laneCount, lanes),
                                    merged.fields, others),
                       {}};
      });
}

Partial RowWalker::mergeLanes(const Partial &byLane) {
  Val extent = k.extent(Axis::Folded, 0);
  return combine.branch(
      extent >= lanes, [&] { return foldLanes(k, byLane, lanes); },
      [&] { return foldLanes(k, byLane, lanes, extent.toI32()); });
}

Partial RowWalker::fold(const Run &run, const Prefix &prefix) {
  if (k.fold.spec.commutative && lanes > 1)
    return combine(prefix.local, mergeLanes(foldByLane(run, {})));
  return walk(run, combine, prefix,
              [&](const Tile &tile, const Prefix &current) {
                return combine(current.local, foldLanes(k, operands.load(tile),
                                                        lanes, tile.laneCount));
              });
}

/// Only a row's last run ends with part of a vector, so what that adds to the
/// prefix is never used.
Partial RowWalker::scan(const Run &run, const Prefix &prefix) {
  Prefix wide = {splatLanes(k, *prefix.base, lanes),
                 splatLanes(k, prefix.local, lanes)};
  Partial local =
      walk(run, combineLanes, wide, [&](const Tile &tile, Prefix current) {
        operands.store(tile, scanLanes(k, current, operands.load(tile), lanes));
        return current.local;
      });
  return lanes > 1 ? extractLane(k, local, 0) : local;
}
