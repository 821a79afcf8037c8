//===- SimtKernels.cpp - Reduce and scan on a GPU -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A team of threads folds one kept step: a row, or a vector of columns. It
// moves through its chunk a tile at a time, `unroll` loads for each member.
// Shape classes differ only in where the plan puts the team and the vectors.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "Lanes.h"
#include "Operands.h"
#include "Team.h"

using namespace mlir;
using namespace sweep;

namespace {
class SimtKernel {
public:
  explicit SimtKernel(KernelBuilder &k)
      : k(k), operands(k), lanes(k.tile.lanes), unroll(k.tile.unroll),
        rowVectors(lanes > 1 && operands.laneAxis == Axis::Folded),
        combine(k, rowVectors ? 1 : lanes), team(k, combine),
        device(k, combine, k.plan(&plan::Plan::blockSteps), /*inOrder=*/false),
        active(team.index < device.numSlices),
        leads(active & team.member.equals(0)),
        slice(operands.atSlice(device.firstSlice, team.index,
                               k.i64(combine.lanes))) {}

  void emitReduce();
  void emitChunkFolds() { storeChunk(foldChunk()); }
  void emitScan();

private:
  using TileStep = function_ref<Partial(const Tile &, Prefix)>;
  Partial walkTiles(const Prefix &start, bool ordered, TileStep step);
  Partials foldRuns(ArrayRef<Partial> items);
  Partial foldChunk();
  void storeChunk(const Partial &partial);
  Partial foldChunksBefore(Val end);
  Partial scanTile(const Tile &tile, const Prefix &prefix);
  Partial walkTail(const Prefix &start, TileStep step);

  KernelBuilder &k;
  Operands operands;
  const int64_t lanes, unroll;
  /// Vectors lie along the row, so their lanes fold into one partial.
  const bool rowVectors;
  Combiner combine;
  Team team;
  Device device;
  /// The last block may have teams without a slice.
  Val active, leads;
  Cursor slice;
};
} // namespace

/// Whole tiles come first, with no guard on any load. Only an `ordered` step
/// may involve other threads.
Partial SimtKernel::walkTiles(const Prefix &start, bool ordered,
                              TileStep step) {
  SmallVector<Val> positions;
  for (int64_t load : llvm::seq(unroll))
    positions.push_back(!ordered     ? team.size * load + team.member
                        : rowVectors ? team.getPosition(load, unroll)
                                     : team.member * unroll + load);

  Val stepLength = k.i64(rowVectors ? lanes : 1),
      tileSteps = team.size * unroll;
  auto walk = [&](Val begin, Val end, bool guarded, const Prefix &from) {
    auto body = [&](Val first, const Prefix &prefix) {
      Tile tile = {{}, lanes};
      for (Val position : positions) {
        Val at = first + position;
        tile.cursors.push_back(
            operands.atStep(slice, device.firstStep, at, stepLength));
        if (guarded)
          tile.guards.push_back(active & (at < end));
      }
      return step(tile, prefix);
    };
    return combine.walk(begin, end, tileSteps, from, body);
  };

  Val blockSteps = k.plan(&plan::Plan::blockSteps).toI32();
  Val unguarded = ordered ? device.numSlices.equals(blockSteps) : active;
  Val zero = k.i32(0);
  Val whole = k.select(unguarded, device.numSteps & (zero - tileSteps), zero);
  Partial local = walk(zero, whole, /*guarded=*/false, start);
  return walk(whole, device.numSteps, /*guarded=*/true, {start.base, local});
}

/// The elements after a row's last whole vector, for one thread.
Partial SimtKernel::walkTail(const Prefix &start, TileStep step) {
  if (k.kind != plan::Kernel::Rows)
    return start.local;
  Val extent = k.extent(Axis::Folded, 0);
  return combine.repeat(
      extent & -lanes, extent, 1, start, [&](Val at, const Prefix &prefix) {
        return step(operands.getTile(slice, at, 1, 1, 1), prefix);
      });
}

/// A run is a thread's consecutive elements: one vector, or its whole share.
Partials SimtKernel::foldRuns(ArrayRef<Partial> items) {
  if (!rowVectors)
    return {combine.fold(items)};
  Partials runs;
  for (const Partial &item : items)
    runs.push_back(foldLanes(k, item, lanes));
  return runs;
}

Partial SimtKernel::foldChunk() {
  bool ordered = !k.fold.spec.commutative;
  Partial folded =
      walkTiles({}, ordered, [&](const Tile &tile, const Prefix &prefix) {
        Partials runs = foldRuns(operands.load(tile));
        return combine(prefix.local,
                       ordered ? team.fold(runs) : combine.fold(runs));
      });
  return ordered ? folded : team.fold(folded);
}

void SimtKernel::storeChunk(const Partial &partial) {
  k.ifThen(leads, [&] { device.storeChunk(team.index, partial); });
}

Partial SimtKernel::foldChunksBefore(Val end) {
  Val share = (end + team.size - 1) / team.size;
  Val begin = team.member * share;
  Val own = k.select(active, end.min(begin + share), begin);
  return team.fold(device.foldChunks(team.index, begin, own));
}

void SimtKernel::emitReduce() {
  Partial total = foldChunk();
  Val finishes = k.wrap(k.ifElse(
                             device.isSplit(),
                             [&] {
                               storeChunk(total);
                               return Values{device.arriveLast()};
                             },
                             [&] { return Values{k.boolean(true)}; })
                            .front());
  total = combine.branch(
      device.isSplit() & finishes,
      [&] { return foldChunksBefore(device.chunks); }, [&] { return total; });

  k.ifThen(finishes & leads, [&] {
    total = walkTail({{}, total}, [&](const Tile &tile, const Prefix &prefix) {
      return combine(prefix.local, operands.load(tile).front());
    });
    Tile output = {{slice}, combine.lanes};
    operands.store(output, combine(operands.loadInit(output), total));
  });
}

Partial SimtKernel::scanTile(const Tile &tile, const Prefix &prefix) {
  Partials items = operands.load(tile);
  Team::Scan scanned = team.scan(foldRuns(items));
  Partial carry = combine.getTotal(prefix);
  auto scanRun = [&](size_t run, ArrayRef<Partial> elements) {
    Prefix start = {{}, combine(carry, scanned.before[run])};
    return combine.scan(start, elements);
  };

  Partials outputs = rowVectors ? Partials() : scanRun(0, items);
  for (size_t run = outputs.size(); run < items.size(); ++run) {
    SmallVector<Values> scalars;
    for (const Partial &output : scanRun(run, splitLanes(k, items[run], lanes)))
      scalars.push_back(combine.getFields(output));
    outputs.push_back({joinLanes(k, scalars), {}});
  }
  operands.store(tile, outputs);
  return combine(prefix.local, scanned.total);
}

void SimtKernel::emitScan() {
  Partial init = operands.loadInit({{slice}, combine.lanes, {active}});
  Partial earlier = combine.branch(
      device.isSplit(), [&] { return foldChunksBefore(device.chunk); },
      [] { return Partial(); });
  Prefix prefix = combine.startScan(combine(init, earlier));
  prefix.local = walkTiles(
      prefix, /*ordered=*/true,
      [&](const Tile &tile, const Prefix &at) { return scanTile(tile, at); });

  k.ifThen(leads & device.chunk.equals(device.chunks - 1), [&] {
    walkTail(prefix, [&](const Tile &tile, Prefix at) {
      operands.store(tile, combine.scan(at, operands.load(tile)));
      return at.local;
    });
  });
}

void sweep::emitSimtReduce(KernelBuilder &k) { SimtKernel(k).emitReduce(); }

void sweep::emitSimtChunkFolds(KernelBuilder &k) {
  SimtKernel(k).emitChunkFolds();
}

void sweep::emitSimtScan(KernelBuilder &k) { SimtKernel(k).emitScan(); }
