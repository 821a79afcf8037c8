//===- CpuColumns.cpp - Folds down columns on a CPU -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup is one thread. It sweeps a strip of columns from side to side, a
// run of rows at a time, so that memory is read in long pieces. Each vector of
// columns keeps its running partials in workgroup memory.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "Operands.h"

using namespace mlir;
using namespace sweep;

namespace {
class CpuColumns {
public:
  explicit CpuColumns(KernelBuilder &k)
      : k(k), operands(k), lanes(k.tile.lanes), combine(k, lanes),
        stripLength(k.plan(&plan::Plan::stripLength)),
        device(k, combine, stripLength / lanes, /*inOrder=*/k.fold.op.isScan()),
        totals(k.allocateWorkgroupArray(k.tile.stripVectors)),
        recents(k.allocateWorkgroupArray(k.tile.stripVectors)) {}

  void emit() {
    k.forEach(k.i32(0), device.numSlices, [&](Val slice) {
      strip = operands.atSlice(device.firstSlice, slice, stripLength);
      width = operands.getStepLength(Axis::Kept, device.firstSlice, slice,
                                     stripLength);
      k.fold.op.isScan() ? scanStrip() : reduceStrip();
    });
  }

private:
  using Finish = function_ref<void(Val vector, const Partial &)>;

  void forEachVector(function_ref<void(Val)> body) {
    k.forEach(k.i32(0), (width + (lanes - 1)) / lanes, body);
  }
  Tile getVector(const Cursor &row, Val vector);
  Partial walkRun(const Tile &top, Val rows, Prefix prefix);
  void sweepChunk(bool scanning, Finish finish);
  void reduceStrip();
  void scanStrip();

  KernelBuilder &k;
  Operands operands;
  const int64_t lanes;
  Combiner combine;
  Val stripLength;
  Device device;
  /// The fold of the latest runs, up to kBlockSteps, and of all before those.
  PartialArray totals, recents;
  Cursor strip;
  Val width;
};
} // namespace

Tile CpuColumns::getVector(const Cursor &row, Val vector) {
  Val first = vector * lanes;
  return {{operands.advance(row, Axis::Kept, first)}, lanes, {}, width - first};
}

/// Scans if `prefix` has a base. Gives the new `local`.
Partial CpuColumns::walkRun(const Tile &top, Val rows, Prefix prefix) {
  Val begin = k.i32(0);
  for (int64_t count : llvm::SmallSetVector<int64_t, 2>(
           llvm::from_range, ArrayRef<int64_t>{k.tile.unroll, 1})) {
    Val end = rows & -count;
    auto step = [&](Val row, Prefix current) {
      Cursor first = operands.advance(top.cursors.front(), Axis::Folded, row);
      Tile tile = operands.getTile(first, count, k.i64(1), lanes);
      tile.laneCount = top.laneCount;
      Partials items = operands.load(tile);
      if (!current.base)
        return combine(current.local, combine.fold(items));
      operands.store(tile, combine.scan(current, items));
      return current.local;
    };
    prefix.local = combine.repeat(begin, end, count, prefix, step);
    begin = end;
  }
  return prefix.local;
}

/// A scan starts from the partials in `totals`; a fold starts from nothing.
void CpuColumns::sweepChunk(bool scanning, Finish finish) {
  Val length = k.plan(&plan::Plan::runLength), first = device.firstStep;
  k.forEach(k.i32(0), device.numSteps, [&](Val run) {
    Cursor row = operands.atStep(strip, first, run, length);
    Val rows = operands.getStepLength(Axis::Folded, first, run, length);
    Val phase = run & (plan::kBlockSteps - 1);
    Val isLast = run.equals(device.numSteps - 1);
    Val closesBlock = isLast | phase.equals(plan::kBlockSteps - 1);

    forEachVector([&](Val vector) {
      auto loadIf = [&](Val condition, PartialArray array) {
        return combine.branch(
            condition, [&] { return combine.load(array, vector); },
            [] { return Partial(); });
      };
      auto loadTotal = [&] {
        return loadIf((run >= plan::kBlockSteps) | scanning, totals);
      };
      Partial recent = loadIf(phase > 0, recents);
      Prefix prefix;
      if (scanning)
        prefix.base = combine(loadTotal(), recent);
      recent = combine(recent, walkRun(getVector(row, vector), rows, prefix));

      auto closeBlock = [&] {
        Partial total = combine(loadTotal(), recent);
        k.ifThen(
            isLast, [&] { finish(vector, total); },
            [&] { combine.store(totals, vector, total); });
      };
      k.ifThen(closesBlock, closeBlock,
               [&] { combine.store(recents, vector, recent); });
    });
  });
}

void CpuColumns::reduceStrip() {
  auto finish = [&](Val vector, const Partial &total) {
    Tile output = getVector(strip, vector);
    operands.store(output, combine(operands.loadInit(output), total));
  };
  sweepChunk(/*scanning=*/false, [&](Val vector, const Partial &total) {
    k.ifThen(
        device.isSplit(), [&] { device.storeChunk(vector, total); },
        [&] { finish(vector, total); });
  });
  k.ifThen(device.isSplit(), [&] {
    k.ifThen(device.arriveLast(), [&] {
      forEachVector([&](Val vector) {
        finish(vector, device.foldChunks(vector, k.i32(0), device.chunks));
      });
    });
  });
}

void CpuColumns::scanStrip() {
  auto startFrom = [&](function_ref<Partial(Val)> getEarlier) {
    forEachVector([&](Val vector) {
      Partial init = operands.loadInit(getVector(strip, vector));
      combine.store(totals, vector, combine(init, getEarlier(vector)));
    });
  };
  auto chain = [&] {
    sweepChunk(/*scanning=*/false, [&](Val vector, const Partial &aggregate) {
      combine.store(totals, vector, aggregate);
    });
    device.takeTurn([&] {
      startFrom([&](Val vector) {
        return device.handOn(vector, combine.load(totals, vector));
      });
    });
  };
  k.ifThen(device.isSplit(), chain,
           [&] { startFrom([](Val) { return Partial(); }); });
  sweepChunk(/*scanning=*/true, [](Val, const Partial &) {});
}

void sweep::emitCpuColumns(KernelBuilder &k) { CpuColumns(k).emit(); }
