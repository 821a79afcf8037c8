//===- CpuStrips.cpp - Folding many slices together on a CPU --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup is one thread. It sweeps a strip of slices from side to side, a
// run at a time, so that memory is read in long pieces. The strip is a line of
// slots, which keep their running partials in workgroup memory.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "OutputStreams.h"
#include "SlotWalker.h"
#include "sweep/Dialect/ElementTypes.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

namespace {
class CpuStrips {
public:
  explicit CpuStrips(KernelBuilder &k)
      : k(k), operands(k), pack(operands.pack), streams(k, operands.memory),
        walker(k, operands, streams), combine(walker.combine),
        stripLength(k.plan(&Plan::stripLength)),
        device(k, combine, walker.countSlots(stripLength.toI32())),
        totals(k.allocateWorkgroupArray(k.tile.stripVectors)),
        recents(k.allocateWorkgroupArray(k.tile.stripVectors)) {}

  void emit();

private:
  /// What holds for every slot during a run.
  struct Sweep {
    bool scanning;
    Val hasTotal, hasRecent;
  };

  void forEachSlot(function_ref<void(Val)> body) {
    k.forEach(k.i32(0), slots, body);
  }
  Tile getSlot(const Cursor &row, Val slot) {
    return walker.getSlot(row, width, slot);
  }
  Val storesInOrder(Val rows);
  Partial loadIf(Val condition, PartialArray array, Val slot);
  void extend(Val slot, Sweep sweep,
              function_ref<Partial(const Prefix &)> step);
  void sweepRun(const Cursor &row, Val rows, Sweep sweep);
  Partial getTotal(Val hasStart, Val run, Val slot);
  void sweepChunk(bool scanning, Val hasStart);
  Partial getAggregate(Val slot);

  void reduceStrip();
  void scanStrip();

  void foldWholePacks();

  KernelBuilder &k;
  Operands operands;
  const std::optional<Pack> &pack;
  OutputStreams streams;
  SlotWalker walker;
  const Combiner &combine;
  Val stripLength;
  Device device;
  /// The fold of the latest runs, up to kBlockSteps, and of all before those.
  PartialArray totals, recents;
  Cursor strip;
  Val width, slots;
};
} // namespace

/// Whether a scan's run stores whole vectors, one line after another.
Val CpuStrips::storesInOrder(Val rows) {
  // A vector that fills a line may come in any order.
  bool hasLines =
      llvm::all_of(k.fold.operands, [&](const Fold::Operand &operand) {
        return operand.role != plan::Role::Output ||
               combine.lanes * getStorageBytes(operand.type) >= 64;
      });
  if (!pack)
    return (width & (combine.lanes - 1)).equals(0) &
           (rows.equals(1) | slots.equals(1) | hasLines);
  Val isFull = (pack->size.rows * walker.columns).equals(combine.lanes) &
               !k.fold.op.getReverse();
  return isFull & (rows & (pack->size.rows - 1)).equals(0);
}

Partial CpuStrips::loadIf(Val condition, PartialArray array, Val slot) {
  return combine.branch(
      condition, [&] { return combine.load(array, slot); },
      [] { return Partial(); });
}

/// Folds what `step` gives into a slot's recent partial.
void CpuStrips::extend(Val slot, Sweep sweep,
                       function_ref<Partial(const Prefix &)> step) {
  Partial recent = loadIf(sweep.hasRecent, recents, slot);
  if (recent.flag)
    recent.flag = sweep.hasRecent;
  Prefix prefix;
  if (sweep.scanning)
    prefix.base = combine(loadIf(sweep.hasTotal, totals, slot), recent);
  combine.store(recents, slot, combine(recent, step(prefix)));
}

void CpuStrips::sweepRun(const Cursor &row, Val rows, Sweep sweep) {
  // A run of one tile or less leaves no time for tests, so whole slots then get
  // loops of their own.
  Val isShort = k.boolean(false);
  if (k.tile.lanes > 1 && !walker.hasRows && !operands.transposer &&
      !(pack && k.fold.op.isScan()))
    isShort = pack ? rows.equals(walker.height) : rows < k.tile.unroll + 1;
  isShort = isShort & (rows > 0);
  Val plain = k.select(isShort, width / walker.width, k.i32(0));

  // The last slot's stores may spill over into the next row, so it goes first.
  k.forEach(plain, slots, [&](Val number) {
    Val slot = sweep.scanning && !operands.transposer
                   ? plain + (slots - 1 - number)
                   : number;
    extend(slot, sweep, [&](const Prefix &prefix) {
      return walker.walkRun(getSlot(row, slot), rows, prefix);
    });
  });

  auto pass = [&](Val first, int64_t count) {
    Sweep own = {sweep.scanning, sweep.hasTotal, sweep.hasRecent | (first > 0)};
    k.forEach(k.i32(0), plain, [&](Val slot) {
      Tile top = {getSlot(row, slot).cursors, combine.lanes};
      extend(slot, own, [&](const Prefix &prefix) {
        return walker.takeTile(walker.getTile(top, first, count), prefix);
      });
    });
  };
  k.ifThen(isShort, [&] {
    if (pack)
      return pass(k.i32(0), 1);
    k.ifThen(
        rows.equals(k.tile.unroll), [&] { pass(k.i32(0), k.tile.unroll); },
        [&] { k.forEach(k.i32(0), rows, [&](Val first) { pass(first, 1); }); });
  });
}

/// A slot's fold, once `run` is done.
Partial CpuStrips::getTotal(Val hasStart, Val run, Val slot) {
  Partial earlier = loadIf(hasStart | (run >= plan::kBlockSteps), totals, slot);
  return combine(earlier, combine.load(recents, slot));
}

/// A slot's fold of the whole chunk.
Partial CpuStrips::getAggregate(Val slot) {
  return walker.mergeRows(
      getTotal(k.boolean(false), device.numSteps - 1, slot));
}

/// With `hasStart`, it continues from the partials in `totals`.
void CpuStrips::sweepChunk(bool scanning, Val hasStart) {
  Val length = k.plan(&Plan::runLength), first = device.firstStep;
  Val slack =
      walker.hasRows ? k.i64(k.tile.lanes - 1) : walker.height.toI64() - 1;

  k.forEach(k.i32(0), device.numSteps, [&](Val run) {
    Val phase = run & (plan::kBlockSteps - 1);
    k.ifThen(phase.equals(0) & (run > 0), [&] {
      forEachSlot([&](Val slot) {
        combine.store(totals, slot, getTotal(hasStart, run - 1, slot));
      });
    });
    Cursor row = operands.atStep(strip, first, run, length);
    Val rows = operands.getStepLength(Axis::Folded, first, run, length, slack);
    if (scanning && !operands.transposer)
      streams.open(row, width * walker.columns, rows, k.i32(1),
                   storesInOrder(rows));
    sweepRun(row, rows,
             {scanning, hasStart | (run >= plan::kBlockSteps), phase > 0});
  });
}

void CpuStrips::reduceStrip() {
  sweepChunk(/*scanning=*/false, k.boolean(false));
  auto arrive = [&] {
    forEachSlot([&](Val slot) { device.storeChunk(slot, getAggregate(slot)); });
    return Values{device.arriveLast()};
  };
  Values finishes = k.ifElse(device.isSplit(), arrive,
                             [&] { return Values{k.boolean(true)}; });
  auto getWhole = [&](Val slot) {
    return combine.branch(
        device.isSplit(),
        [&] { return device.foldChunks(slot, k.i32(0), device.chunks); },
        [&] { return getAggregate(slot); });
  };
  k.ifThen(k.wrap(finishes.front()),
           [&] { walker.storeReduced(strip, width, getWhole); });
}

void CpuStrips::scanStrip() {
  auto startFrom = [&](function_ref<Partial(Val)> getEarlier) {
    forEachSlot([&](Val slot) {
      Partial init = operands.loadInit(getSlot(strip, slot));
      combine.store(totals, slot, combine(init, getEarlier(slot)));
    });
  };
  auto chain = [&] {
    sweepChunk(/*scanning=*/false, k.boolean(false));
    forEachSlot(
        [&](Val slot) { combine.store(totals, slot, getAggregate(slot)); });
    device.takeTurn([&] {
      startFrom([&](Val slot) {
        return device.handOn(slot, combine.load(totals, slot));
      });
    });
  };
  bool hasInit = !k.fold.op.getInit().empty();
  k.ifThen(device.isSplit(), chain, [&] {
    if (hasInit)
      startFrom([](Val) { return Partial(); });
  });
  device.prefetchNextShare(operands);
  sweepChunk(/*scanning=*/true, (device.chunk > 0) | hasInit);
}

/// Each vector holds all of its slices, so nothing is carried.
void CpuStrips::foldWholePacks() {
  Val rows = pack->size.rows;
  bool isScan = k.fold.op.isScan();
  streams.open(strip, walker.columns, isScan ? rows : k.i32(1), width);
  auto foldTile = [&](Val first, int64_t count) {
    Tile tile = {{}, combine.lanes, {}, count == 1 ? width - first : Val()};
    for (int64_t point : llvm::seq(count))
      tile.cursors.push_back(
          operands.advance(strip, Axis::Kept, first + walker.width * point));
    Partials results = pack->scanRows(operands.load(tile));
    for (auto [at, result] : llvm::zip_equal(tile.cursors, results)) {
      Prefix prefix = {
          {}, operands.loadInit({{at}, tile.lanes, {}, tile.laneCount})};
      result = isScan ? pack->continueFrom(prefix, result)
                      : combine(prefix.local, result);
    }
    operands.store(tile, results);
    return Values();
  };

  Val tileWidth = walker.width * k.tile.unroll,
      whole = width - width % tileWidth;
  k.loop(k.i32(0), whole, tileWidth, {},
         [&](Val first, ValueRange) { return foldTile(first, k.tile.unroll); });
  k.loop(whole, width, walker.width, {},
         [&](Val first, ValueRange) { return foldTile(first, 1); });
}

void CpuStrips::emit() {
  Val isWhole = k.boolean(false);
  if (pack) {
    isWhole = k.extent(Axis::Folded, 0).equals(pack->size.rows.toI64());
    isWhole = isWhole & k.plan(Axis::Folded, &plan::Axis::rank).equals(1);
  }
  auto foldStrip = [&](Val slice) {
    strip = operands.atSlice(device.firstSlice, slice, stripLength);
    width = operands.getStepLength(Axis::Kept, device.firstSlice, slice,
                                   stripLength);
    k.ifThen(
        isWhole, [&] { foldWholePacks(); },
        [&] {
          slots = walker.countSlots(width);
          k.fold.op.isScan() ? scanStrip() : reduceStrip();
        });
  };
  device.forEachShare(
      [&] { k.forEach(k.i32(0), device.numSlices, foldStrip); });
  streams.close();
}

void sweep::emitCpuStrips(KernelBuilder &k) { CpuStrips(k).emit(); }
