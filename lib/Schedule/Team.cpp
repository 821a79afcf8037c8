//===- Team.cpp - The subgroup and workgroup layers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Team.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

Team::Team(KernelBuilder &k, const Combiner &combine) : k(k), combine(combine) {
  const Capabilities &machine = k.fold.capabilities;
  bool contiguous = k.tile.lanes > 1 && !sweepsColumns(k.kind);
  lowBit = contiguous ? k.i32(0) : k.plan(&Plan::teamLow).toI32();
  Val highBit = k.plan(&Plan::teamHigh).toI32();
  Val laneBits =
      highBit.min(llvm::Log2_64(machine.subgroupSize)).max(lowBit) - lowBit;

  Val one = k.i32(1), thread = k.threadId();
  size = one << (highBit - lowBit);
  member = thread >> lowBit;
  member = member & (size - 1);
  index = thread & ((one << lowBit) - 1);
  index = index | ((thread >> highBit) << lowBit);
  lanes = one << laneBits;
  lane = member & (lanes - 1);
  subgroups = size >> laneBits;
  subgroup = member >> laneBits;
  if (subgroups.getConstant() != 1)
    exchange = k.allocateWorkgroupArray(
        machine.groupSize /
        (contiguous ? machine.subgroupSize : lanes.getConstant().value_or(1)));
}

Val Team::getPosition(int64_t run, int64_t runs) const {
  return runs == 1 ? member : (subgroup * runs + run) * lanes + lane;
}

//===----------------------------------------------------------------------===//
// Within a subgroup
//===----------------------------------------------------------------------===//

Partial Team::shuffle(const Partial &partial, gpu::ShuffleMode mode, Val lane) {
  auto move = [&](Value value) { return k.shuffle(value, mode, lane); };
  Partial moved = partial.transform(move);
  if (moved.flag)
    moved.flag = move(moved.flag);
  return moved;
}

/// Unset for the first `distance` lanes.
Partial Team::fromEarlierLane(const Partial &partial, int64_t distance) {
  if ((lanes > distance).getConstant() == 0)
    return {};
  // A distance that leaves the subgroup must still be valid, though unused.
  Val threads =
      (k.i32(distance) << lowBit) & (k.fold.capabilities.subgroupSize - 1);
  Partial earlier = shuffle(partial, gpu::ShuffleMode::UP, threads);
  return combine.when(lane >= distance, earlier);
}

Partial Team::fromLastLane(const Partial &partial) {
  if (lanes.getConstant() == 1)
    return partial;
  Val teamBits = (lanes - 1) << lowBit;
  Val last = (k.threadId() | teamBits) & (k.fold.capabilities.subgroupSize - 1);
  return shuffle(partial, gpu::ShuffleMode::IDX, last);
}

/// Lane i receives the fold of lanes 0..i.
Partial Team::scanSubgroup(Partial partial) {
  for (int64_t step = 1; step < k.fold.capabilities.subgroupSize; step *= 2)
    partial = combine(fromEarlierLane(partial, step), partial);
  return partial;
}

//===----------------------------------------------------------------------===//
// Across subgroups
//===----------------------------------------------------------------------===//

Team::Scan Team::scanWorkgroup(const Partial &subgroupTotal) {
  if (subgroups.getConstant() == 1)
    return {{Partial()}, subgroupTotal};

  Val teams = k.plan(&Plan::blockSteps).toI32();
  auto slot = [&](Val source) { return source * teams + index; };
  auto foldSlots = [&](Val begin, Val end, const Partial &start) {
    return combine.repeat(
        begin, end, 1, {{}, start}, [&](Val source, const Prefix &prefix) {
          return combine(prefix.local, combine.load(exchange, slot(source)));
        });
  };

  Val spans = subgroups > 1;
  k.ifThen(spans, [&] {
    // The first barrier waits for the readers of the previous exchange.
    k.barrier();
    k.ifThen(lane.equals(0),
             [&] { combine.store(exchange, slot(subgroup), subgroupTotal); });
    k.barrier();
  });
  Partial before = foldSlots(k.i32(0), subgroup, {});
  Partial total = combine.branch(
      spans, [&] { return foldSlots(subgroup, subgroups, before); },
      [&] { return subgroupTotal; });
  return {{before}, total};
}

Partial Team::fold(ArrayRef<Partial> runs) {
  Partials totals;
  for (const Partial &run : runs)
    totals.push_back(fromLastLane(scanSubgroup(run)));
  return scanWorkgroup(combine.fold(totals)).total;
}

Team::Scan Team::scan(ArrayRef<Partial> runs) {
  Partials before;
  Partial earlierRuns;
  for (const Partial &run : runs) {
    Partial inclusive = scanSubgroup(run);
    before.push_back(combine(earlierRuns, fromEarlierLane(inclusive, 1)));
    earlierRuns = combine(earlierRuns, fromLastLane(inclusive));
  }
  Scan outer = scanWorkgroup(earlierRuns);
  for (Partial &partial : before)
    partial = combine(outer.before.front(), partial);
  return {before, outer.total};
}
