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
#include "LookBack.h"
#include "Operands.h"
#include "Stage.h"
#include "Team.h"
#include "sweep/Dialect/OperatorAnalysis.h"

using namespace mlir;
using namespace sweep;

namespace {
class SimtKernel {
public:
  explicit SimtKernel(KernelBuilder &k)
      : k(k), operands(k), lanes(k.tile.lanes), unroll(k.tile.unroll),
        rowVectors(lanes > 1 && operands.laneAxis == Axis::Folded),
        combine(k, rowVectors ? 1 : lanes), team(k, combine),
        device(k, combine, k.plan(&plan::Plan::blockSteps)),
        active(team.isAmongFirst(device.numSlices)),
        leads(active & team.member.equals(0)),
        ownSteps(k.select(active, device.numSteps, k.i32(0))),
        tileSteps(team.size * unroll),
        slice(operands.atSlice(device.firstSlice, team.index,
                               k.i64(combine.lanes))) {
    if (k.tile.stageLength > 0)
      stage.emplace(k, operands.memory);
  }

  void emitReduce();
  void emitChunkFolds() { storeChunk(foldChunk()); }
  void emitScan();

private:
  using TileStep = function_ref<Partial(const Tile &, Prefix)>;
  /// Takes the tile's first step.
  using OrderedStep = function_ref<Partial(Val, Prefix)>;

  /// A team that may lack a slice needs guards, even on a tile of one step.
  bool hasWholeTiles() const {
    return ownSteps.getConstant() && !stage &&
           (ownSteps & (tileSteps - 1)).getConstant() == 0;
  }
  Tile getTile(Val first, bool ordered, bool guarded);
  Partial walkInOrder(const Prefix &start, bool stores, OrderedStep step);
  Partial foldOwnShare();
  Partials foldRuns(ArrayRef<Partial> items);
  Partial foldChunk();
  void storeChunk(const Partial &partial);
  Partial foldChunksBefore(Val end);
  void storeReduced(Val finishes, Partial total);
  Tile getOrderedTile(Val first);
  Val countRuns(Val first);
  Partial walkStaged(Val first, const Partial &start, TileStep step);
  Partial foldStaged(Val first);
  Partials scanRun(Prefix &prefix, ArrayRef<Partial> items);
  Partial scanTile(Val first, Prefix prefix);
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
  /// The steps of this chunk, or none without a slice; and those of a tile.
  Val ownSteps, tileSteps;
  Cursor slice;
  std::optional<Stage> stage;
};
} // namespace

Tile SimtKernel::getTile(Val first, bool ordered, bool guarded) {
  Val spacing = !ordered ? team.size : rowVectors ? team.lanes : k.i32(1);
  first = first + (!ordered     ? team.member
                   : rowVectors ? team.getFirstPosition(unroll)
                                : team.member * unroll);
  Val stepLength = k.i64(rowVectors ? lanes : 1);
  auto locate = [&](Val at) {
    return operands.atStep(slice, device.firstStep, at, stepLength);
  };
  bool flat = operands.getRank(Axis::Folded) == 1;
  Tile tile = flat ? operands.getTile(locate(first), unroll,
                                      spacing.toI64() * stepLength, lanes)
                   : Tile{{}, lanes};
  for (int64_t load : llvm::seq(unroll)) {
    Val at = first + spacing * load;
    if (!flat)
      tile.cursors.push_back(locate(at));
    if (guarded)
      tile.guards.push_back(at < ownSteps);
  }
  return tile;
}

Tile SimtKernel::getOrderedTile(Val first) {
  Tile tile = getTile(first, /*ordered=*/true, /*guarded=*/!hasWholeTiles());
  tile.isWhole = ownSteps - first >= tileSteps;
  return tile;
}

/// How many of the team's runs hold elements.
Val SimtKernel::countRuns(Val first) {
  Val left = hasWholeTiles() ? tileSteps : (ownSteps - first).max(0);
  return rowVectors && !stage ? left : (left + (unroll - 1)) / unroll;
}

/// Takes a thread's consecutive steps of a staged tile. They stay in workgroup
/// memory, and cost no registers while the team meets.
Partial SimtKernel::walkStaged(Val first, const Partial &start, TileStep step) {
  Val begin = first + team.member * unroll,
      count = (ownSteps - begin).min(unroll);
  auto take = [&](Val number, const Partial &earlier) {
    Cursor at = operands.atStep(slice, device.firstStep, begin, k.i64(lanes));
    return step(operands.getRowTile(at, number * lanes, 1, lanes),
                {{}, earlier});
  };
  auto takeAll = [&] {
    Partial seed = take(k.i32(0), start);
    auto body = [&](Val number, ValueRange fields) {
      return take(number, {fields, {}}).fields;
    };
    auto takeRest = [&](Val end) {
      return k.loop(k.i32(1), end, 1, seed.fields, body);
    };
    // A loop of constant length can be unrolled.
    return k.ifElse(
        count.equals(unroll), [&] { return takeRest(k.i32(unroll)); },
        [&] { return takeRest(count); });
  };
  return {k.ifElse(count > 0, takeAll, [&] { return combine.getFields({}); }),
          {}};
}

Partial SimtKernel::foldStaged(Val first) {
  return walkStaged(first, {}, [&](const Tile &tile, const Prefix &prefix) {
    return combine(prefix.local, foldRuns(operands.load(tile)).front());
  });
}

/// Steps involve other threads, so teams without a slice must take them too.
Partial SimtKernel::walkInOrder(const Prefix &start, bool stores,
                                OrderedStep step) {
  auto body = [&](Val first, const Prefix &prefix) {
    if (stage) {
      Cursor block = operands.atSlice(device.firstSlice, k.i32(0), k.i64(1));
      stage->fill(operands.atStep(block, device.firstStep, first, k.i64(lanes)),
                  device.numSlices,
                  tileSteps.min(device.numSteps - first) * lanes);
    }
    Partial local = step(first, prefix);
    if (stage)
      stage->release(stores);
    return local;
  };
  return combine.walk(k.i32(0), device.numSteps, tileSteps, start, body);
}

/// Each member folds every `team.size`-th step, with no guard in whole tiles.
Partial SimtKernel::foldOwnShare() {
  auto foldTile = [&](Val first, const Partial &earlier, bool guarded) {
    Partials items = operands.load(getTile(first, /*ordered=*/false, guarded));
    Partial byLane = Combiner(k, lanes).fold(items);
    return combine(earlier, rowVectors ? foldLanes(k, byLane, lanes) : byLane);
  };
  Val whole = ownSteps & (tileSteps * -1);
  Partial share = combine.walk(
      k.i32(0), whole, tileSteps, {}, [&](Val first, const Prefix &prefix) {
        return foldTile(first, prefix.local, /*guarded=*/false);
      });
  return combine.branch(
      whole < ownSteps,
      [&] { return foldTile(whole, share, /*guarded=*/true); },
      [&] { return share; });
}

/// The elements after a row's last whole vector, for one thread.
Partial SimtKernel::walkTail(const Prefix &start, TileStep step) {
  if (k.kind != plan::Kernel::Rows && k.kind != plan::Kernel::StagedRows)
    return start.local;
  Val extent = k.extent(Axis::Folded, 0);
  return combine.repeat(
      extent & -lanes, extent, 1, start, [&](Val at, const Prefix &prefix) {
        return step(operands.getRowTile(slice, at, 1, 1), prefix);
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
  if (k.fold.spec.commutative && !stage)
    return team.fold(foldOwnShare(), ownSteps);
  return walkInOrder(
      {}, /*stores=*/false, [&](Val first, const Prefix &prefix) {
        Partials runs = stage ? Partials{foldStaged(first)}
                              : foldRuns(operands.load(getOrderedTile(first)));
        return combine(prefix.local, team.fold(runs, countRuns(first)));
      });
}

void SimtKernel::storeChunk(const Partial &partial) {
  k.ifThen(leads, [&] { device.storeChunk(team.index, partial); });
}

Partial SimtKernel::foldChunksBefore(Val end) {
  end = k.select(active, end, k.i32(0));
  Val share = ((end + team.size - 1) / team.size).max(1);
  Val begin = team.member * share;
  Partial own = device.foldChunks(team.index, begin, end.min(begin + share));
  return team.fold(own, (end + share - 1) / share);
}

void SimtKernel::emitReduce() {
  if (!k.fold.capabilities.fencesDevice)
    return storeReduced(k.boolean(true),
                        combine.branch(
                            device.isSplit(),
                            [&] { return foldChunksBefore(device.chunks); },
                            [&] { return foldChunk(); }));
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
  storeReduced(finishes, total);
}

void SimtKernel::storeReduced(Val finishes, Partial total) {
  k.ifThen(finishes & leads, [&] {
    total = walkTail({{}, total}, [&](const Tile &tile, const Prefix &prefix) {
      return combine(prefix.local, operands.load(tile).front());
    });
    Tile output = {{slice}, combine.lanes};
    operands.store(output, combine(operands.loadInit(output), total));
  });
}

Partials SimtKernel::scanRun(Prefix &prefix, ArrayRef<Partial> items) {
  if (!rowVectors)
    return combine.scan(prefix, items);
  SmallVector<Values> scalars;
  for (const Partial &output :
       combine.scan(prefix, splitLanes(k, items.front(), lanes)))
    scalars.push_back(combine.getFields(output));
  return {{joinLanes(k, scalars), {}}};
}

Partial SimtKernel::scanTile(Val first, Prefix prefix) {
  Tile tile = stage ? Tile{{}, lanes} : getOrderedTile(first);
  Partials items = stage ? Partials() : operands.load(tile);
  Partials runs = stage ? Partials{foldStaged(first)} : foldRuns(items);
  Team::Scan scanned = team.scan(runs, countRuns(first));
  if (k.fold.spec.looksBack)
    prefix.local = combine.branch(
        device.isSplit(),
        [&] {
          return combine(prefix.local,
                         lookBack(k, combine, team, device, scanned.total));
        },
        [&] { return prefix.local; });
  Partial carry = combine.getTotal(prefix);
  if (stage) {
    walkStaged(first, combine(carry, scanned.before.front()),
               [&](const Tile &own, Prefix at) {
                 operands.store(own, scanRun(at, operands.load(own)));
                 return at.local;
               });
    return combine(prefix.local, scanned.total);
  }

  // Elements past the end only reach outputs that are not stored.
  if (!mayTrap(k.fold.op.getCombine()))
    for (Partial &item : items)
      item.flag = {};
  Partials outputs;
  for (auto [run, before] : llvm::enumerate(scanned.before)) {
    Prefix start = {{}, combine(carry, before)};
    outputs.append(scanRun(start, rowVectors ? ArrayRef(items[run]) : items));
  }
  operands.store(tile, outputs);
  return combine(prefix.local, scanned.total);
}

void SimtKernel::emitScan() {
  Partial init = operands.loadInit({{slice}, combine.lanes, {active}});
  Partial earlier = combine.branch(
      device.isSplit() & !k.fold.spec.looksBack,
      [&] { return foldChunksBefore(device.chunk); }, [] { return Partial(); });
  Prefix prefix = combine.startScan(combine(init, earlier));
  prefix.local =
      walkInOrder(prefix, /*stores=*/true, [&](Val first, const Prefix &at) {
        return scanTile(first, at);
      });

  k.ifThen(leads & device.chunk.equals(device.chunks - 1), [&] {
    walkTail(prefix, [&](const Tile &tile, Prefix at) {
      operands.store(tile, combine.scan(at, operands.load(tile)));
      return at.local;
    });
  });
  if (k.fold.spec.looksBack)
    clearControlDescriptors(k, device);
}

void sweep::emitSimtReduce(KernelBuilder &k) { SimtKernel(k).emitReduce(); }

void sweep::emitSimtChunkFolds(KernelBuilder &k) {
  SimtKernel(k).emitChunkFolds();
}

void sweep::emitSimtScan(KernelBuilder &k) { SimtKernel(k).emitScan(); }
