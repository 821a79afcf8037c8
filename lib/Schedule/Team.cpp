//===- Team.cpp - The subgroup and workgroup layers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Team.h"

#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

Team::Team(KernelBuilder &k, const Combiner &combine) : k(k), combine(combine) {
  const Capabilities &machine = k.fold.capabilities;
  bool contiguous = k.tile.compactTeams;
  lowBit = contiguous ? k.i32(0) : k.plan(&Plan::teamLow).toI32();
  Val highBit = k.kind == plan::Kernel::StagedRows
                    ? k.i32(llvm::Log2_64(machine.groupSize))
                    : k.plan(&Plan::teamHigh).toI32();
  laneBits =
      highBit.min(llvm::Log2_64(machine.subgroupSize)).max(lowBit) - lowBit;

  Val one = k.i32(1), thread = k.threadId();
  sizeBits = highBit - lowBit;
  size = one << sizeBits;
  teams = k.i32(machine.groupSize) >> sizeBits;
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

Val Team::isAmongFirst(Val count) const {
  return (count >= teams).isKnownTrue() ? k.boolean(true) : index < count;
}

//===----------------------------------------------------------------------===//
// Within a subgroup
//===----------------------------------------------------------------------===//

Partial Team::shuffle(const Partial &partial, gpu::ShuffleMode mode, Val lane,
                      ArrayRef<NamedAttribute> hints) {
  return partial.transform(
      [&](Value field) { return k.shuffle(field, mode, lane, hints); });
}

/// An operator that may trap must not meet the lanes past the run's end.
Partial Team::keepIfInRun(Val exists, const Run &run, const Partial &earlier) {
  if (mayTrap(k.fold.op.getCombine()))
    exists = exists & (lane < run.count);
  else if (run.needsOnlyLastLane)
    return earlier;
  return combine.when(exists, earlier);
}

/// One step of a scan that first doubles its reach within each row of lanes,
/// and then passes each lower half's fold to the upper half.
Partial Team::fromEarlierInRows(const Run &run, int64_t threads) {
  const Capabilities &machine = k.fold.capabilities;
  Val thread = k.threadId() & (machine.subgroupSize - 1);
  Attribute distance = k.getI32IntegerAttr(threads);
  if (threads < machine.rowLanes) {
    Val inRow = thread & ((lanes << lowBit) - 1);
    return keepIfInRun((inRow & (machine.rowLanes - 1)) >= threads, run,
                       shuffle(run.inclusive, gpu::ShuffleMode::UP,
                               k.i32(threads), {{kShiftsInRowAttr, distance}}));
  }
  Val members = (k.i32(threads - 1) >> lowBit) << lowBit;
  NamedAttrList hints;
  if (lowBit.getConstant() == 0)
    hints.append(kFromLowerHalfAttr, distance);
  Val source = (thread & ~threads) | members;
  return keepIfInRun(
      (thread & threads) > 0, run,
      shuffle(run.inclusive, gpu::ShuffleMode::IDX, source, hints));
}

/// Unset for the first `distance` lanes.
Partial Team::fromEarlierLane(const Run &run, Val distance) {
  if (lanes.getConstant() == 1)
    return {};
  // A distance that leaves the subgroup must still be valid, though unused.
  Val threads = (distance << lowBit) & (k.fold.capabilities.subgroupSize - 1);
  Partial earlier = shuffle(run.inclusive, gpu::ShuffleMode::UP, threads);
  return keepIfInRun(lane >= distance, run, earlier);
}

/// What the team's lane `source` in this subgroup has, if it is not negative.
Partial Team::fromMember(const Run &run, Val source) {
  if (lanes.getConstant() == 1)
    return combine.when(source >= 0, run.inclusive);
  Val thread = k.threadId() + ((source - lane) << lowBit);
  thread = thread & (k.fold.capabilities.subgroupSize - 1);
  NamedAttrList hints;
  if (lanes.getConstant() == k.fold.capabilities.subgroupSize)
    hints.append(kFromOneLaneAttr, k.getUnitAttr());
  Partial taken = shuffle(run.inclusive, gpu::ShuffleMode::IDX, thread, hints);
  return combine.when(source >= 0, taken);
}

Partial Team::fromLastLane(const Run &run) {
  return fromMember(run, run.count - 1);
}

/// Scans each run's first 2^`bits` lanes.
void Team::scanRuns(MutableArrayRef<Run> runs, Val bits) {
  Values fields;
  for (const Run &run : runs)
    fields.append(run.inclusive.fields);
  auto distribute = [&](ValueRange carried) {
    size_t size = carried.size() / runs.size();
    for (auto [number, run] : llvm::enumerate(runs))
      run.inclusive = {carried.slice(number * size, size), {}};
  };
  auto step = [&](ValueRange carried,
                  function_ref<Partial(const Run &)> getEarlier) {
    distribute(carried);
    Values next;
    for (const Run &run : runs)
      next.append(combine(getEarlier(run), run.inclusive).fields);
    return next;
  };

  const Capabilities &machine = k.fold.capabilities;
  if (machine.rowLanes == 0)
    return distribute(
        k.loop(k.i32(0), bits, 1, fields, [&](Val bit, ValueRange carried) {
          Val distance = k.i32(1) << bit;
          return step(carried, [&](const Run &run) {
            return fromEarlierLane(run, distance);
          });
        }));
  // Each distance must be a constant, though the team's shape may not be.
  for (int64_t bit : llvm::seq(llvm::Log2_64(machine.subgroupSize))) {
    Val isTaken = lowBit < bit + 1;
    isTaken = isTaken & (lowBit + bits > bit);
    auto getEarlier = [&](const Run &run) {
      return fromEarlierInRows(run, int64_t{1} << bit);
    };
    fields = k.ifElse(
        isTaken, [&] { return step(fields, getEarlier); },
        [&] { return fields; });
  }
  distribute(fields);
}

SmallVector<Team::Run, 4> Team::scanSubgroup(ArrayRef<Partial> partials,
                                             Val count, bool needsOnlyTotals) {
  SmallVector<Run, 4> runs;
  for (auto [number, partial] : llvm::enumerate(partials)) {
    Val first = (subgroup * partials.size() + number) * lanes;
    Values fields =
        partial.isUnset() ? combine.getFields(partial) : partial.fields;
    bool isWhole = (count >= size * partials.size()).isKnownTrue();
    runs.push_back({{fields, {}},
                    isWhole ? lanes : (count - first).min(lanes),
                    isWhole && needsOnlyTotals});
  }
  scanRuns(runs, laneBits);
  return runs;
}

//===----------------------------------------------------------------------===//
/// The instruction that folds a subgroup as `combine` would, if there is one.
static std::optional<gpu::AllReduceOperation> findNativeFold(const Fold &fold) {
  Block &body = fold.op.getCombine().front();
  Operation &op = body.front();
  if (!fold.capabilities.reducesSubgroups || fold.fields.size() != 1 ||
      !fold.fields.front().isInteger(32) || op.getNumResults() != 1 ||
      body.getTerminator()->getOperand(0) != op.getResult(0) ||
      !llvm::hasNItems(body, 2) ||
      !llvm::is_contained(op.getOperands(), body.getArgument(0)) ||
      !llvm::is_contained(op.getOperands(), body.getArgument(1)))
    return std::nullopt;
  using Kind = gpu::AllReduceOperation;
  return TypeSwitch<Operation *, std::optional<Kind>>(&op)
      .Case([](arith::AddIOp) { return Kind::ADD; })
      .Case([](arith::MinSIOp) { return Kind::MINSI; })
      .Case([](arith::MaxSIOp) { return Kind::MAXSI; })
      .Case([](arith::AndIOp) { return Kind::AND; })
      .Case([](arith::OrIOp) { return Kind::OR; })
      .Case([](arith::XOrIOp) { return Kind::XOR; })
      .Default(std::nullopt);
}

Partial Team::foldSubgroup(ArrayRef<Partial> runs, Val count) {
  auto byShuffles = [&] {
    Partials totals;
    for (const Run &run : scanSubgroup(runs, count, /*needsOnlyTotals=*/true))
      totals.push_back(fromLastLane(run));
    return combine.fold(totals);
  };
  std::optional<gpu::AllReduceOperation> kind = findNativeFold(k.fold);
  if (!kind || combine.lanes > 1 || runs.size() > 1)
    return byShuffles();

  auto natively = [&] {
    Value identity = k.emit<arith::ConstantOp>(
        *arith::getNeutralElement(&k.fold.op.getCombine().front().front()));
    Value own = k.select(member < count,
                         combine.getFields(runs.front()).front(), identity);
    Value total = k.emit<gpu::SubgroupReduceOp>(own, *kind, /*uniform=*/true);
    return combine.when(subgroup * lanes < count, {{total}, {}});
  };
  return combine.branch(lanes.equals(k.fold.capabilities.subgroupSize),
                        natively, byShuffles);
}

// Across subgroups
//===----------------------------------------------------------------------===//

Team::Scan Team::scanSlotsInTurn() {
  auto foldSlots = [&](Val begin, Val end, const Partial &start) {
    return combine.repeat(
        begin, end, 1, {{}, start}, [&](Val source, const Prefix &prefix) {
          return combine(prefix.local, combine.load(exchange, getSlot(source)));
        });
  };
  Partial before = foldSlots(k.i32(0), subgroup, {});
  return {{before}, foldSlots(subgroup, subgroups, before)};
}

/// Each subgroup scans the first `count` slots, one in each lane.
Team::Scan Team::scanSlotsByLane(Val count) {
  Partial own = combine.load(exchange, getSlot(lane & (subgroups - 1)));
  Run run = {{own.fields, {}}, count};
  scanRuns(run, sizeBits - laneBits);
  Partial before = fromMember(
      run,
      (count.equals(subgroups).isKnownTrue() ? subgroup : subgroup.min(count)) -
          1);
  return {{before}, fromLastLane(run)};
}

Team::Scan Team::scanWorkgroup(const Partial &subgroupTotal, Val count,
                               int64_t runs) {
  const Capabilities &machine = k.fold.capabilities;
  auto meet = [&] {
    // The first barrier waits for the readers of the previous exchange.
    k.barrier();
    k.ifThen(lane.equals(0), [&] {
      combine.store(exchange, getSlot(subgroup), subgroupTotal);
    });
    k.barrier();
    bool hasLanes =
        lowBit.getConstant() == 0 &&
        machine.groupSize <= machine.subgroupSize * machine.subgroupSize;
    int64_t span = runs * machine.subgroupSize;
    Scan scanned =
        hasLanes ? scanSlotsByLane(((count + (span - 1)) / span).min(subgroups))
                 : scanSlotsInTurn();
    return Partials{scanned.before.front(), scanned.total};
  };
  Partials both = combine.branchEach(
      subgroups > 1, meet, [&] { return Partials{{}, subgroupTotal}; });
  return {{both[0]}, both[1]};
}

Partial Team::fold(ArrayRef<Partial> runs, Val count) {
  return scanWorkgroup(foldSubgroup(runs, count), count, runs.size()).total;
}

Team::Scan Team::scan(ArrayRef<Partial> runs, Val count) {
  Partials before;
  Partial earlierRuns;
  for (const Run &run : scanSubgroup(runs, count, /*needsOnlyTotals=*/false)) {
    before.push_back(combine(earlierRuns, fromEarlierLane(run, k.i32(1))));
    earlierRuns = combine(earlierRuns, fromLastLane(run));
  }
  Scan outer = scanWorkgroup(earlierRuns, count, runs.size());
  for (Partial &partial : before)
    partial = combine(outer.before.front(), partial);
  return {before, outer.total};
}
