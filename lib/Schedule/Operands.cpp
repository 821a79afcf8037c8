//===- Operands.cpp - Loading and storing tiles ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"

#include "Lanes.h"
#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/OperatorAnalysis.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;
using plan::Role;

Operands::Operands(KernelBuilder &k) : Indexer(k), memory(k) {
  if (k.kind == plan::Kernel::Packed)
    pack.emplace(k);
  if (k.kind == plan::Kernel::Transposed)
    transposer.emplace(k, memory);
}

static Val getGuard(Emitter &emitter, const Tile &tile, size_t point) {
  return tile.guards.empty() ? emitter.boolean(true) : tile.guards[point];
}

static Val hasAllLanes(Emitter &emitter, const Tile &tile) {
  if (tile.lanes == 1 || tile.laneCount.isNull())
    return emitter.boolean(true);
  return tile.laneCount >= tile.lanes;
}

/// Where a vector starts in memory, given its first element in the fold.
Val Operands::getLowest(Val offset, int64_t lanes) const {
  return direction < 0 ? offset - (lanes - 1) : offset;
}

/// The lanes that exist, in the order of addresses.
std::pair<Val, Val> Operands::getLaneRange(const Tile &tile) {
  if (direction > 0)
    return {k.i32(0), tile.laneCount};
  return {k.i32(tile.lanes) - tile.laneCount, k.i32(tile.lanes)};
}

/// Converts between the order of addresses and that of the fold.
Value Operands::orient(Value vector, int64_t lanes) {
  if (lanes == 1 || direction > 0)
    return vector;
  return permuteLanes(k, vector, vector, lanes,
                      [&](int64_t lane) { return lanes - 1 - lane; });
}

Pack::Box Operands::getBox(const Tile &tile) {
  return {tile.laneCount.isNull() ? pack->size.slabs
                                  : tile.laneCount.min(pack->size.slabs),
          tile.packRows.isNull() ? pack->size.rows : tile.packRows,
          pack->size.columns};
}

/// One that is too large for an i32 belongs to an extent of 1.
Pack::Box Operands::getPackStrides(int64_t operand) {
  return {getStride(operand, Axis::Kept, 0).toI32(),
          getStride(operand, Axis::Folded, 0).toI32(),
          k.plan(operand, &Plan::Operand::packColumn).toI32()};
}

// Loading

Values Operands::getIndices(int64_t operand, const Tile &tile) {
  auto locate = [&](const Cursor &at) {
    Val index = k.wrap(k.import(fold.operands[operand].start)) + at[operand];
    if (pack) {
      Value steps = pack->getOffsets(getPackStrides(operand));
      return k.wrap(k.emit<arith::ExtSIOp>(
                 getLaneType(k.getI64Type(), tile.lanes), steps)) +
             index;
    }
    if (tile.lanes == 1)
      return index;
    return getLaneNumbers(k, 64, tile.lanes) * getStride(operand, laneAxis, 0) +
           index;
  };
  Values indices;
  for (auto [point, at] : llvm::enumerate(tile.cursors)) {
    if (point == 0 || tile.distances.empty()) {
      indices.push_back(locate(at));
      continue;
    }
    Val distance = tile.distances[point] * getStride(operand, Axis::Folded, 0);
    indices.push_back(k.emit<arith::AddIOp>(indices.front(),
                                            splat(k, distance, tile.lanes),
                                            arith::IntegerOverflowFlags::nsw));
  }
  return llvm::map_to_vector(indices, [&](Value index) {
    return fromStorage(k, index, getLaneType(k.getIndexType(), tile.lanes));
  });
}

Val Operands::getLead(int64_t operand) {
  if (!leads.empty())
    return k.wrap(leads[operand]);
  if (laneAxis == Axis::Folded)
    return k.isChained() ? k.plan(&Plan::prefetchBytes)
                         : k.i64(direction * fold.spec.tuning.prefetchBytes);
  Val rows = k.plan(&Plan::prefetchRows) * getStride(operand, Axis::Folded, 0);
  return rows * fold.spec.operands[operand].elementBytes +
         k.plan(&Plan::prefetchBytes);
}

void Operands::aimPrefetch(Val condition, Emitter::Branch getDistances) {
  auto aimed = [&] {
    Values distances = getDistances();
    for (auto [operand, distance] : llvm::enumerate(distances))
      distance = k.wrap(distance) * fold.spec.operands[operand].elementBytes;
    return distances;
  };
  auto planned = [&] {
    return llvm::map_to_vector(
        llvm::seq(fold.operands.size()),
        [&](size_t operand) -> Value { return getLead(operand); });
  };
  leads = k.ifElse(condition, aimed, planned);
}

/// A CPU stops issuing loads once its window fills with an operator's work.
void Operands::prefetchStream(int64_t operand, Val offset, int64_t lanes,
                              size_t point) {

  const Fold::Operand &own = fold.operands[operand];
  int64_t bytes = getStorageBytes(own.type);
  bool alongRow = laneAxis == Axis::Folded;
  if (fold.capabilities.isSimt() || own.role != Role::Input ||
      (alongRow && point * lanes * bytes % kLineBytes != 0))
    return;
  Val ahead = getLead(operand);
  k.ifThen(alongRow ? k.boolean(true) : ahead.equals(0).equals(0),
           [&] { memory.prefetch(operand, offset, lanes, ahead); });
}

Value Operands::loadPacked(int64_t operand, const Tile &tile, size_t point) {
  Pack::Box strides = getPackStrides(operand), box = getBox(tile);
  Val down = (box.rows - 1) * strides.rows;
  Val behind = (down * -1).max(0);
  Val span = (box.slabs - 1) * strides.slabs +
             (box.columns - 1) * strides.columns + down.max(behind) + 1;
  Val lowest = tile.cursors[point][operand] - behind.toI64();
  prefetchStream(operand, lowest, tile.lanes, point);
  Value loaded = memory.loadLanes(operand, lowest, tile.lanes, k.i32(0), span);
  return pack->permute(loaded, pack->getOffsets(strides) + behind);
}

Values Operands::loadOperand(int64_t operand, const Tile &tile) {
  Type type = getLaneType(fold.operands[operand].type, tile.lanes);
  auto points = llvm::seq(tile.cursors.size());
  auto loadEach = [&](function_ref<Value(size_t)> loadOne) {
    auto loadGuarded = [&] {
      Values loaded;
      for (size_t point : points)
        loaded.append(k.ifElse(
            getGuard(k, tile, point), [&] { return Values{loadOne(point)}; },
            [&] { return k.zeros(type); }));
      return loaded;
    };
    return k.ifElse(
        tile.isWhole.isNull() ? k.boolean(false) : tile.isWhole,
        [&] { return llvm::to_vector(llvm::map_range(points, loadOne)); },
        loadGuarded);
  };
  if (transposer)
    return loadEach(
        [&](size_t point) { return transposer->load(operand, tile, point); });
  if (pack)
    return loadEach(
        [&](size_t point) { return loadPacked(operand, tile, point); });

  auto loadScalar = [&](size_t point) {
    Val offset = tile.cursors[point][operand];
    // A value for each row advances too slowly for the CPU to see the pattern.
    if (tile.lanes > 1 && point == 0 && !fold.capabilities.isSimt())
      memory.prefetch(operand, offset, 1, k.i64(128));
    return splat(k, memory.load(operand, offset, 1), tile.lanes);
  };
  auto locateVector = [&](size_t point) {
    Val lowest =
        getLowest(following(tile, point, operand)[operand], tile.lanes);
    prefetchStream(operand, lowest, tile.lanes, point);
    return lowest;
  };
  auto loadVector = [&](size_t point) {
    return orient(memory.load(operand, locateVector(point), tile.lanes),
                  tile.lanes);
  };
  auto loadLanes = [&](size_t point) {
    auto [begin, end] = getLaneRange(tile);
    return orient(
        memory.loadLanes(operand, locateVector(point), tile.lanes, begin, end),
        tile.lanes);
  };

  // One branch serves the whole tile, so its loads stay together.
  Val repeats = tile.lanes == 1 ? k.boolean(true)
                                : getStride(operand, laneAxis, 0).equals(0);
  return k.ifElse(
      repeats, [&] { return loadEach(loadScalar); },
      [&] {
        return k.ifElse(
            hasAllLanes(k, tile), [&] { return loadEach(loadVector); },
            [&] { return loadEach(loadLanes); });
      });
}

Partials Operands::load(const Tile &tile) {
  SmallVector<Values> elements(tile.cursors.size());
  for (size_t operand : llvm::seq(fold.op.getInputs().size()))
    for (auto [point, value] : llvm::enumerate(loadOperand(operand, tile)))
      elements[point].push_back(value);

  SmallVector<Values> indices(tile.cursors.size(), Values(fold.extents.size()));
  for (auto [operand, own] : llvm::enumerate(fold.operands))
    if (own.role == Role::Index)
      for (auto [point, index] : llvm::enumerate(getIndices(operand, tile)))
        indices[point][own.source] = index;

  Combiner combine(k, tile.lanes);
  bool traps = mayTrap(fold.op.getMap());
  Partials items;
  for (size_t point : llvm::seq(tile.cursors.size())) {
    Val guard = getGuard(k, tile, point);
    Values fields = k.ifElse(
        traps ? guard : k.boolean(true),
        [&] { return emitMap(k, elements[point], indices[point], tile.lanes); },
        [&] { return combine.getFields({}); });
    items.push_back({fields, guard.isKnownTrue() ? Value() : guard});
  }
  return items;
}

Partial Operands::loadInit(const Tile &tile) {
  if (fold.op.getInit().empty())
    return {};
  int64_t operand = fold.op.getInputs().size() + fold.op.getOutputs().size();
  Values fields;
  for (Value field : fold.op.getInit())
    fields.push_back(isa<MemRefType>(field.getType())
                         ? loadOperand(operand++, tile).front()
                         : splat(k, k.import(field), tile.lanes));
  return Combiner(k, tile.lanes)
      .when(getGuard(k, tile, 0), {widenFields(k, fields, tile.lanes), {}});
}

// Storing

void Operands::storePacked(int64_t operand, const Tile &tile,
                           ValueRange values) {
  Pack::Box box = getBox(tile);
  Val count = box.slabs * box.columns;
  if (fold.op.isScan())
    count = count * box.rows;
  for (auto [at, result] : llvm::zip_equal(tile.cursors, values)) {
    Val lowest = at[operand];
    Value value = result;
    if (!fold.op.isScan()) {
      value = pack->gatherLastRows(value);
    } else if (fold.op.getReverse()) {
      value = pack->flipRows(value, box.rows);
      lowest = lowest - ((box.rows - 1) * box.columns).toI64();
    }
    memory.storeLanes(operand, lowest, value, k.i32(0), count);
  }
}

void Operands::storeOperand(int64_t operand, const Tile &tile,
                            ValueRange values) {
  if (transposer && !tile.column.isNull())
    return transposer->store(operand, tile, values);
  if (pack)
    return storePacked(operand, tile, values);
  auto storeEach = [&](bool isWhole) {
    for (auto [at, value] : llvm::zip_equal(tile.cursors, values)) {
      Val lowest = getLowest(at[operand], tile.lanes);
      Value oriented = orient(value, tile.lanes);
      if (isWhole) {
        memory.store(operand, lowest, oriented, tile.lanes);
        continue;
      }
      auto [begin, end] = getLaneRange(tile);
      memory.storeLanes(operand, lowest, oriented, begin, end);
    }
  };
  k.ifThen(
      hasAllLanes(k, tile), [&] { storeEach(true); },
      [&] { storeEach(false); });
}

void Operands::store(const Tile &tile, ArrayRef<Partial> results) {
  for (auto [point, guard] : llvm::enumerate(tile.guards))
    k.ifThen(guard, [&] {
      store({{tile.cursors[point]}, tile.lanes}, results[point]);
    });
  if (!tile.guards.empty())
    return;

  Combiner combine(k, tile.lanes);
  SmallVector<Values> outputs(fold.op.getOutputs().size());
  for (const Partial &result : results)
    for (auto [output, value] : llvm::enumerate(
             emitFinalize(k, combine.getFields(result), tile.lanes)))
      outputs[output].push_back(value);
  for (auto [output, values] : llvm::enumerate(outputs))
    storeOperand(fold.op.getInputs().size() + output, tile, values);
}
