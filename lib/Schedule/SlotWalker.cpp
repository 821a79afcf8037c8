//===- SlotWalker.cpp - One slot of a strip on a CPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SlotWalker.h"

#include "RowWalker.h"

using namespace mlir;
using namespace sweep;

SlotWalker::SlotWalker(KernelBuilder &k, Operands &operands,
                       OutputStreams &streams)
    : hasRows(operands.laneAxis == Axis::Folded),
      combine(k, hasRows ? 1 : k.tile.lanes),
      width(operands.pack ? operands.pack->size.slabs : k.i32(combine.lanes)),
      height(operands.pack ? operands.pack->size.rows : k.i32(1)),
      columns(operands.pack || operands.transposer
                  ? k.plan(&plan::Plan::packColumns).toI32()
                  : k.i32(1)),
      k(k), operands(operands), streams(streams), pack(operands.pack),
      transposer(operands.transposer) {}

Val SlotWalker::countSlots(Val length) const {
  Val vectors = (length + width - 1) / width;
  return transposer ? vectors * columns : vectors;
}

Tile SlotWalker::getSlot(const Cursor &strip, Val length, Val slot) {
  Val first = (transposer ? slot / columns : slot) * width;
  Tile tile = {{operands.advance(strip, Axis::Kept, first)},
               combine.lanes,
               {},
               length - first};
  if (!transposer)
    return tile;
  tile.row = k.i32(0);
  tile.column = slot % columns;
  for (auto [operand, offset] : llvm::enumerate(tile.cursors.front()))
    offset = offset + tile.column.toI64() *
                          k.plan(operand, &plan::Plan::Operand::packColumn);
  return tile;
}

Tile SlotWalker::getTile(const Tile &top, Val row, int64_t count) {
  Cursor first = operands.advance(top.cursors.front(), Axis::Folded, row);
  Tile tile = operands.getTile(first, count, height.toI64(), top.lanes);
  tile.laneCount = top.laneCount;
  tile.row = row;
  tile.column = top.column;
  return tile;
}

Partial SlotWalker::takeTile(const Tile &tile, Prefix prefix) {
  Partials items = operands.load(tile);
  Val rows = !pack                    ? Val()
             : tile.packRows.isNull() ? pack->size.rows
                                      : tile.packRows;
  if (prefix.base) {
    operands.store(tile, pack ? pack->scan(prefix, items, rows)
                              : combine.scan(prefix, items));
    return prefix.local;
  }
  if (pack && !k.fold.spec.commutative)
    return combine(prefix.local, pack->fold(items, rows));
  Partial merged = combine(prefix.local, combine.fold(items));
  if (tile.packRows.isNull())
    return merged;
  // A run starts with a whole vector, which has set the other rows.
  return {k.selectEach(pack->getRowMask(rows), merged.fields,
                       combine.getFields(prefix.local)),
          {}};
}

Partial SlotWalker::walkVectors(const Tile &top, Val rows, Prefix prefix) {
  Val begin = k.i32(0);
  for (int64_t count : llvm::SmallSetVector<int64_t, 2>(
           llvm::from_range, ArrayRef<int64_t>{k.tile.unroll, 1})) {
    Val stride = height * count, end = rows - rows % stride;
    prefix.local = combine.repeat(
        begin, end, stride, prefix, [&](Val row, const Prefix &current) {
          return takeTile(getTile(top, row, count), current);
        });
    begin = end;
  }
  if (!pack)
    return prefix.local;
  auto takeRest = [&] {
    Tile rest = getTile(top, begin, 1);
    rest.packRows = rows - begin;
    return takeTile(rest, prefix);
  };
  return combine.branch(begin < rows, takeRest, [&] { return prefix.local; });
}

Partial SlotWalker::walkRun(const Tile &top, Val rows, const Prefix &prefix) {
  if (hasRows)
    return RowWalker(k, operands).fold({top.cursors.front(), rows}, prefix);
  if (!transposer)
    return walkVectors(top, rows, prefix);
  transposer->enter(top, rows);
  transposer->fill();
  Partial local = walkVectors(top, rows, prefix);
  if (prefix.base)
    transposer->drain(streams);
  return local;
}

void SlotWalker::storeReduced(const Cursor &strip, Val length,
                              function_ref<Partial(Val)> getTotal) {
  Val slots = countSlots(length);
  auto store = [&](Val number, bool isTransposed) {
    Tile slot = getSlot(strip, length, number);
    Partial total = getTotal(number);
    total = combine(operands.loadInit(slot), total);
    if (!isTransposed)
      return operands.store({slot.cursors, slot.lanes, {}, slot.laneCount},
                            total);
    transposer->enter(slot, k.i32(1));
    operands.store(slot, total);
    transposer->drain(streams);
  };
  auto storeVectors = [&] {
    // Only these slots' outputs are sure to adjoin.
    int64_t together = pack || combine.lanes == 1 ? 1 : k.tile.unroll;
    k.loop(k.i32(0), slots, together, {}, [&](Val first, ValueRange) {
      Tile top = getSlot(strip, length, first);
      streams.open(top.cursors.front(), columns, k.i32(1),
                   top.laneCount.min(width * together));
      k.forEach(k.i32(0),
                together > 1 ? (slots - first).min(together) : k.i32(1),
                [&](Val next) { store(first + next, /*isTransposed=*/false); });
      return Values();
    });
  };
  k.ifThen(transposer ? transposer->reducesToVectors() : k.boolean(true),
           storeVectors, [&] {
             k.forEach(k.i32(0), slots, [&](Val number) {
               store(number, /*isTransposed=*/true);
             });
           });
}

Partial SlotWalker::mergeRows(const Partial &total) const {
  if (!pack || !k.fold.spec.commutative)
    return total;
  return pack->fold({{total.fields, {}}}, height);
}
