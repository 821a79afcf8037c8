//===- CpuRows.cpp - Folds along rows on a CPU ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup is one thread. It takes each of its rows a run at a time: whole
// tiles, then whole vectors, then single elements.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "Lanes.h"
#include "Operands.h"

using namespace mlir;
using namespace sweep;

namespace {
class CpuRows {
public:
  explicit CpuRows(KernelBuilder &k)
      : k(k), operands(k), lanes(k.tile.lanes), combine(k, 1),
        combineLanes(k, lanes),
        device(k, combine, k.i32(1), /*inOrder=*/k.fold.op.isScan()) {}

  void emit() {
    k.forEach(k.i32(0), device.numSlices, [&](Val slice) {
      Cursor row = operands.atSlice(device.firstSlice, slice, k.i64(1));
      k.fold.op.isScan() ? scanRow(row) : reduceRow(row);
    });
  }

private:
  struct Run {
    Cursor start;
    Val length;
  };
  using RunStep = function_ref<Partial(const Run &, Prefix)>;
  using TileStep = function_ref<Partial(const Tile &, Prefix)>;

  Partial walkRuns(const Cursor &row, const Combiner &with, const Prefix &start,
                   RunStep step);
  Partial walkVectors(const Run &run, const Combiner &with, Prefix prefix,
                      TileStep step);
  Partial walkTail(const Run &run, const Prefix &prefix, TileStep step);
  Partial foldChunk(const Cursor &row);
  void reduceRow(const Cursor &row);
  void scanRow(const Cursor &row);

  KernelBuilder &k;
  Operands operands;
  const int64_t lanes;
  Combiner combine, combineLanes;
  Device device;
};
} // namespace

Partial CpuRows::walkRuns(const Cursor &row, const Combiner &with,
                          const Prefix &start, RunStep step) {
  Val length = k.plan(&plan::Plan::runLength), first = device.firstStep;
  auto body = [&](Val run, const Prefix &prefix) {
    return step({operands.atStep(row, first, run, length),
                 operands.getStepLength(Axis::Folded, first, run, length)},
                prefix);
  };
  return with.walk(k.i32(0), device.numSteps, k.i32(1), start, body);
}

Partial CpuRows::walkVectors(const Run &run, const Combiner &with,
                             Prefix prefix, TileStep step) {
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
  return prefix.local;
}

Partial CpuRows::walkTail(const Run &run, const Prefix &prefix, TileStep step) {
  return combine.repeat(run.length & -lanes, run.length, 1, prefix,
                        [&](Val at, const Prefix &current) {
                          return step(operands.getRowTile(run.start, at, 1, 1),
                                      current);
                        });
}

Partial CpuRows::foldChunk(const Cursor &row) {
  auto foldInOrder = [&](const Tile &tile, const Prefix &prefix) {
    return combine(prefix.local, foldLanes(k, operands.load(tile), tile.lanes));
  };
  if (!k.fold.spec.commutative || lanes == 1)
    return walkRuns(row, combine, {}, [&](const Run &run, Prefix prefix) {
      prefix.local = walkVectors(run, combine, prefix, foldInOrder);
      return walkTail(run, prefix, foldInOrder);
    });

  // Lanes stay apart for the whole chunk, and the runs' tails come afterwards.
  auto foldByLane = [&](const Tile &tile, const Prefix &prefix) {
    return combineLanes(prefix.local, combineLanes.fold(operands.load(tile)));
  };
  Partial byLane = operands.versionByBroadcast(combineLanes, [&] {
    return walkRuns(row, combineLanes, {},
                    [&](const Run &run, const Prefix &prefix) {
                      return walkVectors(run, combineLanes, prefix, foldByLane);
                    });
  });
  Partial total = foldLanes(k, byLane, lanes);
  auto addTails = [&] {
    return combine(total, walkRuns(row, combine, {},
                                   [&](const Run &run, const Prefix &prefix) {
                                     return walkTail(run, prefix, foldInOrder);
                                   }));
  };
  return combine.branch((k.extent(Axis::Folded, 0) & (lanes - 1)) > 0, addTails,
                        [&] { return total; });
}

void CpuRows::reduceRow(const Cursor &row) {
  auto finish = [&](const Partial &total) {
    Tile output = {{row}, 1};
    operands.store(output, combine(operands.loadInit(output), total));
  };
  Partial total = foldChunk(row);
  Val zero = k.i32(0);
  k.ifThen(
      device.isSplit(),
      [&] {
        device.storeChunk(zero, total);
        k.ifThen(device.arriveLast(),
                 [&] { finish(device.foldChunks(zero, zero, device.chunks)); });
      },
      [&] { finish(total); });
}

void CpuRows::scanRow(const Cursor &row) {
  Partial earlier = combine.branch(
      device.isSplit(),
      [&] {
        Partial aggregate = foldChunk(row), before;
        device.takeTurn([&] { before = device.handOn(k.i32(0), aggregate); });
        return before;
      },
      [] { return Partial(); });
  Partial carry = combine(operands.loadInit({{row}, 1}), earlier);

  auto scanTile = [&](const Tile &tile, Prefix prefix) {
    operands.store(tile, scanLanes(k, prefix, operands.load(tile), tile.lanes));
    return prefix.local;
  };
  walkRuns(row, combine, combine.startScan(carry),
           [&](const Run &run, Prefix prefix) {
             Prefix wide = {splatLanes(k, *prefix.base, lanes),
                            splatLanes(k, prefix.local, lanes)};
             prefix.local = walkVectors(run, combineLanes, wide, scanTile);
             if (lanes > 1)
               prefix.local = extractLane(k, prefix.local, 0);
             return walkTail(run, prefix, scanTile);
           });
}

void sweep::emitCpuRows(KernelBuilder &k) { CpuRows(k).emit(); }
