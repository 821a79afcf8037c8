//===- Pack.cpp - Several short slices in one vector ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pack.h"

#include "Lanes.h"
#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/Permute.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

/// Exact for numbers as small as a lane's.
static Val divide(Val numbers, Val divisor) {
  return (numbers * (divisor.like(1 << 16) / divisor + 1)) >> 16;
}

Pack::Pack(KernelBuilder &k)
    : size{k.plan(&Plan::packSlabs).toI32(), k.plan(&Plan::packRows).toI32(),
           k.plan(&Plan::packColumns).toI32()},
      k(k), combine(k, k.tile.lanes),
      lane(getLaneNumbers(k, 32, k.tile.lanes)) {
  line = divide(lane, size.columns);
  column = lane - line * size.columns;
  slab = divide(line, size.rows);
  row = line - slab * size.rows;
}

Val Pack::getOffsets(Box strides) const {
  Val offsets = slab * strides.slabs;
  offsets = offsets + row * strides.rows;
  return offsets + column * strides.columns;
}

Value Pack::permute(Value vector, Val indices) const {
  int64_t lanes = combine.lanes;
  Type type = vector.getType(), storage = getStorageType(type);
  int64_t bits = 8 * getStorageBytes(getElementTypeOrSelf(type));
  auto integers = [&](int64_t width, int64_t count) {
    return VectorType::get(count, k.getIntegerType(width));
  };
  Value moved = k.createOrFold<arith::BitcastOp>(integers(bits, lanes),
                                                 toStorage(k, vector));
  const Capabilities &machine = k.fold.capabilities;
  if (bits == 64 && 8 * lanes > machine.vectorBytes && !machine.permutesPairs) {
    // The low and the high words each fill a register.
    Value words = k.emit<LLVM::BitcastOp>(integers(32, 2 * lanes), moved),
          halves[2];
    for (int64_t half : {0, 1})
      halves[half] = permuteWords(
          k, k.getModule(),
          permuteLanes(k, words, words, lanes,
                       [&](int64_t lane) { return 2 * lane + half; }),
          indices);
    words = permuteLanes(k, halves[0], halves[1], 2 * lanes, [&](int64_t word) {
      return word % 2 * lanes + word / 2;
    });
    moved = k.emit<LLVM::BitcastOp>(integers(64, lanes), words);
  } else if (bits == 64) {
    Val pairs = k.wrap(permuteLanes(k, indices, indices, 2 * lanes,
                                    [](int64_t word) { return word / 2; }));
    Val words = pairs * 2;
    words = words + (getLaneNumbers(k, 32, 2 * lanes) & 1);
    moved = k.emit<LLVM::BitcastOp>(integers(32, 2 * lanes), moved);
    moved = k.emit<LLVM::BitcastOp>(
        integers(64, lanes), permuteWords(k, k.getModule(), moved, words));
  } else {
    int64_t wordBits = 4 * lanes <= machine.vectorBytes
                           ? 32
                           : 8 * machine.permuteBytes / lanes;
    Val words = k.wrap(moved).toWidth(wordBits);
    moved =
        k.wrap(permuteWords(k, k.getModule(), words, indices.toWidth(wordBits)))
            .toWidth(bits);
  }
  return fromStorage(k, k.createOrFold<arith::BitcastOp>(storage, moved), type);
}

Value Pack::gatherLastRows(Value vector) const {
  Val lastLine = line * size.rows;
  lastLine = lastLine + (size.rows - 1);
  return permute(vector, lastLine * size.columns + column);
}

Value Pack::flipRows(Value vector, Val rows) const {
  Val back = row * 2;
  back = back - (rows - 1);
  return permute(vector, lane - back * size.columns);
}

/// Gives each row the one that is `rows` before it.
Partial Pack::shift(const Partial &vector, Val::Operand rows) const {
  Val indices = lane - size.columns * rows;
  return vector.transform([&](Value field) { return permute(field, indices); });
}

Partial Pack::spreadRow(const Partial &vector, Val source) const {
  Val indices = lane - (row - source) * size.columns;
  return vector.transform([&](Value field) { return permute(field, indices); });
}

Partials Pack::scanRows(ArrayRef<Partial> vectors) const {
  Values fields;
  for (const Partial &vector : vectors)
    fields.append(vector.fields);
  auto split = [&](ValueRange all) {
    Partials parts;
    for (size_t first = 0; first < all.size(); first += k.fold.fields.size())
      parts.push_back({all.slice(first, k.fold.fields.size()), {}});
    return parts;
  };
  for (int64_t distance = 1; distance < combine.lanes; distance *= 2) {
    auto step = [&] {
      Values next;
      for (const Partial &own : split(fields)) {
        Partial longer = combine(shift(own, distance), own);
        next.append(k.selectEach(row >= distance, longer.fields, own.fields));
      }
      return next;
    };
    // A box has at least two rows.
    fields = k.ifElse(distance == 1 ? k.boolean(true) : size.rows > distance,
                      step, [&] { return fields; });
  }
  return split(fields);
}

Partial Pack::fold(ArrayRef<Partial> vectors, Val rows) const {
  Partials scanned = scanRows(vectors);
  return spreadRow(combine.fold(scanned), rows - 1);
}

Partial Pack::continueFrom(const Prefix &prefix, const Partial &scanned) const {
  Partial output =
      combine.getTotal({prefix.base, combine(prefix.local, scanned)});
  if (!k.fold.op.getExclusive())
    return output;
  Values before = combine.getFields(combine.getTotal(prefix));
  Values shifted = shift(output, 1).fields;
  return {k.selectEach(row > 0, shifted, before), {}};
}

Partials Pack::scan(Prefix &prefix, ArrayRef<Partial> vectors, Val rows) const {
  Partials outputs;
  for (const Partial &scanned : scanRows(vectors)) {
    outputs.push_back(continueFrom(prefix, scanned));
    // The spread stays off the path from one carry to the next.
    prefix.local = combine(prefix.local, spreadRow(scanned, rows - 1));
  }
  return outputs;
}
