//===- CpuStrips.cpp - Folding many slices together on a CPU --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup is one thread. It sweeps a strip of slices from side to side, a
// run at a time, so that memory is read in long pieces. The strip is a line of
// slots, which keep their running partials in workgroup memory. A slot is a
// vector of columns, a packed vector, or one row.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "OutputStreams.h"
#include "RowWalker.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

namespace {
class CpuStrips {
public:
  explicit CpuStrips(KernelBuilder &k)
      : k(k), operands(k), pack(operands.pack), streams(k, operands.memory),
        hasRows(operands.laneAxis == Axis::Folded),
        combine(k, hasRows ? 1 : k.tile.lanes),
        slotWidth(pack ? pack->size.slabs : k.i32(combine.lanes)),
        columns(pack ? pack->size.columns : k.i32(1)),
        stripLength(k.plan(&Plan::stripLength)),
        device(k, combine, stripLength.toI32() / slotWidth),
        totals(k.allocateWorkgroupArray(k.tile.stripVectors)),
        recents(k.allocateWorkgroupArray(k.tile.stripVectors)) {}

  void emit();

private:
  using Finish = function_ref<void(Val slot, const Partial &)>;

  void forEachSlot(function_ref<void(Val)> body) {
    k.forEach(k.i32(0), slots, body);
  }
  Tile getSlot(const Cursor &row, Val slot);
  Tile getTile(const Tile &top, Val row, int64_t count, Val spacing);
  Partial walkColumns(const Tile &top, Val rows, Prefix prefix);
  Partial walkPacks(const Tile &top, Val rows, Prefix prefix);
  Partial walkRun(const Tile &top, Val rows, const Prefix &prefix);
  Val storesInOrder(Val rows);
  void extendByRow(const Cursor &row, Val count, bool scanning);
  void sweepChunk(bool scanning, Finish finish);
  void storeReduced(const Tile &slot, const Partial &total);
  void reduceStrip();
  void scanStrip();
  void foldWholePacks();

  KernelBuilder &k;
  Operands operands;
  const std::optional<Pack> &pack;
  OutputStreams streams;
  const bool hasRows;
  Combiner combine;
  /// The steps of the kept axis in a slot, and the slices in each of those.
  Val slotWidth, columns;
  Val stripLength;
  Device device;
  /// The fold of the latest runs, up to kBlockSteps, and of all before those.
  PartialArray totals, recents;
  Cursor strip;
  Val width, slots;
};
} // namespace

Tile CpuStrips::getSlot(const Cursor &row, Val slot) {
  Val first = slot * slotWidth;
  return {{operands.advance(row, Axis::Kept, first)},
          combine.lanes,
          {},
          width - first};
}

Tile CpuStrips::getTile(const Tile &top, Val row, int64_t count, Val spacing) {
  Cursor first = operands.advance(top.cursors.front(), Axis::Folded, row);
  Tile tile = operands.getTile(first, count, spacing.toI64(), top.lanes);
  tile.laneCount = top.laneCount;
  return tile;
}

// One slot's run. Each scans if `prefix` has a base, and gives the new `local`.

Partial CpuStrips::walkColumns(const Tile &top, Val rows, Prefix prefix) {
  Val begin = k.i32(0);
  for (int64_t count : llvm::SmallSetVector<int64_t, 2>(
           llvm::from_range, ArrayRef<int64_t>{k.tile.unroll, 1})) {
    Val end = rows & -count;
    auto step = [&](Val row, Prefix current) {
      Tile tile = getTile(top, row, count, k.i32(1));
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

Partial CpuStrips::walkPacks(const Tile &top, Val rows, Prefix prefix) {
  Val height = pack->size.rows, tileRows = height * k.tile.unroll;
  auto step = [&](const Tile &tile, Val own, Prefix current) {
    Partials items = operands.load(tile);
    if (!current.base)
      return combine(current.local, pack->fold(items, own));
    operands.store(tile, pack->scan(current, items, own));
    return current.local;
  };

  Val whole = rows - rows % tileRows;
  auto walkTiles = [&](const Prefix &start, bool keepsLanes) {
    return combine.repeat(
        k.i32(0), whole, tileRows, start, [&](Val row, const Prefix &current) {
          Tile tile = getTile(top, row, k.tile.unroll, height);
          return keepsLanes
                     ? combine(current.local, combine.fold(operands.load(tile)))
                     : step(tile, height, current);
        });
  };
  auto foldByLane = [&] {
    Partial byLane = {combine.getFields(walkTiles({}, /*keepsLanes=*/true)),
                      {}};
    return combine(prefix.local, pack->fold(byLane, height));
  };
  if (prefix.base || !k.fold.spec.commutative)
    prefix.local = walkTiles(prefix, /*keepsLanes=*/false);
  else
    prefix.local =
        combine.branch(whole > 0, foldByLane, [&] { return prefix.local; });

  return combine.repeat(whole, rows, height, prefix,
                        [&](Val row, const Prefix &current) {
                          Tile tile = getTile(top, row, 1, height);
                          tile.packRows = height.min(rows - row);
                          return step(tile, tile.packRows, current);
                        });
}

Partial CpuStrips::walkRun(const Tile &top, Val rows, const Prefix &prefix) {
  if (hasRows)
    return RowWalker(k, operands).fold({top.cursors.front(), rows}, prefix);
  return pack ? walkPacks(top, rows, prefix) : walkColumns(top, rows, prefix);
}

// A whole strip

/// Whether a scan's run stores whole vectors, one after another.
Val CpuStrips::storesInOrder(Val rows) {
  if (!pack)
    return (width & (combine.lanes - 1)).equals(0) &
           (rows.equals(1) | slots.equals(1));
  Val isFull = (pack->size.rows * columns).equals(combine.lanes) &
               !k.fold.op.getReverse();
  return isFull & (rows & (pack->size.rows - 1)).equals(0);
}

/// A wide scan's run is one row, which leaves no time for tests. This takes one
/// in the middle of a block, for `count` whole slots.
void CpuStrips::extendByRow(const Cursor &row, Val count, bool scanning) {
  k.forEach(k.i32(0), count, [&](Val slot) {
    Tile tile = {getSlot(row, slot).cursors, combine.lanes};
    Partials items = operands.load(tile);
    Prefix prefix = {{}, {combine.load(recents, slot).fields, {}}};
    if (scanning) {
      prefix.base = combine.load(totals, slot);
      operands.store(tile, combine.scan(prefix, items));
    } else {
      prefix.local = combine(prefix.local, items.front());
    }
    combine.store(recents, slot, prefix.local);
  });
}

/// A scan starts from the partials in `totals`; a fold starts from nothing.
void CpuStrips::sweepChunk(bool scanning, Finish finish) {
  Val length = k.plan(&Plan::runLength), first = device.firstStep;
  k.forEach(k.i32(0), device.numSteps, [&](Val run) {
    Cursor row = operands.atStep(strip, first, run, length);
    Val rows = operands.getStepLength(Axis::Folded, first, run, length,
                                      hasRows ? k.tile.lanes - 1 : 0);
    Val phase = run & (plan::kBlockSteps - 1);
    Val isLast = run.equals(device.numSteps - 1);
    Val closesBlock = isLast | phase.equals(plan::kBlockSteps - 1);
    if (scanning)
      streams.open(row, width * columns, rows, k.i32(1), storesInOrder(rows));
    // The last slot's stores may spill over into the next row, so it goes
    // first.
    Val lead = scanning ? k.select(rows > 1, slots - 1, k.i32(0)) : k.i32(0);

    Val done = k.i32(0);
    if (k.kind == plan::Kernel::Columns && k.fold.op.isScan()) {
      Val isPlain = rows.equals(1) & (phase > 0);
      done = k.select(isPlain & closesBlock.equals(0), width / slotWidth, done);
      extendByRow(row, done, scanning);
    }
    k.forEach(done, slots, [&](Val slot) {
      slot = slot + lead;
      if (scanning)
        slot = k.select(slot < slots, slot, slot - slots);
      auto loadIf = [&](Val condition, PartialArray array) {
        return combine.branch(
            condition, [&] { return combine.load(array, slot); },
            [] { return Partial(); });
      };
      auto loadTotal = [&] {
        return loadIf((run >= plan::kBlockSteps) | scanning, totals);
      };
      Partial recent = loadIf(phase > 0, recents);
      Prefix prefix;
      if (scanning)
        prefix.base = combine(loadTotal(), recent);
      recent = combine(recent, walkRun(getSlot(row, slot), rows, prefix));

      auto closeBlock = [&] {
        Partial total = combine(loadTotal(), recent);
        k.ifThen(
            isLast, [&] { finish(slot, total); },
            [&] { combine.store(totals, slot, total); });
      };
      k.ifThen(closesBlock, closeBlock,
               [&] { combine.store(recents, slot, recent); });
    });
  });
}

void CpuStrips::storeReduced(const Tile &slot, const Partial &total) {
  streams.open(slot.cursors.front(), columns, k.i32(1),
               slot.laneCount.min(slotWidth));
  operands.store(slot, combine(operands.loadInit(slot), total));
}

void CpuStrips::reduceStrip() {
  sweepChunk(/*scanning=*/false, [&](Val slot, const Partial &total) {
    k.ifThen(
        device.isSplit(), [&] { device.storeChunk(slot, total); },
        [&] { storeReduced(getSlot(strip, slot), total); });
  });
  k.ifThen(device.isSplit(), [&] {
    k.ifThen(device.arriveLast(), [&] {
      forEachSlot([&](Val slot) {
        Partial total = device.foldChunks(slot, k.i32(0), device.chunks);
        storeReduced(getSlot(strip, slot), total);
      });
    });
  });
}

void CpuStrips::scanStrip() {
  auto startFrom = [&](function_ref<Partial(Val)> getEarlier) {
    forEachSlot([&](Val slot) {
      Partial init = operands.loadInit(getSlot(strip, slot));
      combine.store(totals, slot, combine(init, getEarlier(slot)));
    });
  };
  auto chain = [&] {
    sweepChunk(/*scanning=*/false, [&](Val slot, const Partial &aggregate) {
      combine.store(totals, slot, aggregate);
    });
    device.takeTurn([&] {
      startFrom([&](Val slot) {
        return device.handOn(slot, combine.load(totals, slot));
      });
    });
  };
  k.ifThen(device.isSplit(), chain,
           [&] { startFrom([](Val) { return Partial(); }); });
  device.prefetchNextShare(operands);
  sweepChunk(/*scanning=*/true, [](Val, const Partial &) {});
}

/// Each vector holds all of its slices, so nothing is carried.
void CpuStrips::foldWholePacks() {
  Val rows = pack->size.rows;
  bool isScan = k.fold.op.isScan();
  streams.open(strip, columns, isScan ? rows : k.i32(1), width);
  auto foldTile = [&](Val first, int64_t count) {
    Tile tile = {{}, combine.lanes, {}, count == 1 ? width - first : Val()};
    for (int64_t point : llvm::seq(count))
      tile.cursors.push_back(
          operands.advance(strip, Axis::Kept, first + slotWidth * point));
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
  Val tileWidth = slotWidth * k.tile.unroll, whole = width - width % tileWidth;
  k.loop(k.i32(0), whole, tileWidth, {},
         [&](Val first, ValueRange) { return foldTile(first, k.tile.unroll); });
  k.loop(whole, width, slotWidth, {},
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
          slots = (width + slotWidth - 1) / slotWidth;
          k.fold.op.isScan() ? scanStrip() : reduceStrip();
        });
  };
  device.forEachShare(
      [&] { k.forEach(k.i32(0), device.numSlices, foldStrip); });
  streams.close();
}

void sweep::emitCpuStrips(KernelBuilder &k) { CpuStrips(k).emit(); }
