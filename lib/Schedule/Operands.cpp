//===- Operands.cpp - Indexing, loading and storing tiles -----------------===//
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
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace sweep;
using plan::Role;

Operands::Operands(KernelBuilder &k)
    : laneAxis(sweepsColumns(k.kind) ? Axis::Kept : Axis::Folded), k(k),
      fold(k.fold),
      direction(laneAxis == Axis::Kept ? 1 : fold.spec.direction) {
  for (size_t input : llvm::seq(fold.op.getInputs().size()))
    if (fold.mayAdvance(fold.operands[input], laneAxis))
      followers.push_back(input);
  onlyFirstFollows = followers.size() == 1;
}

Partial Operands::versionByBroadcast(const Combiner &combine,
                                     function_ref<Partial()> body) {
  if (followers.size() <= 1)
    return body();
  Val others = k.i64(0);
  for (int64_t input : llvm::drop_begin(followers))
    others = others | getStride(input, laneAxis, 0);
  auto specialized = [&] {
    llvm::SaveAndRestore assume(onlyFirstFollows, true);
    return body();
  };
  return combine.branch(others.equals(0), specialized, body);
}

//===----------------------------------------------------------------------===//
// Indexing
//===----------------------------------------------------------------------===//

Val Operands::getStride(int64_t operand, Axis axis, int64_t dim) {
  const Fold::Operand &own = fold.operands[operand];
  if (k.tile.lanes == 1 || axis != laneAxis || dim != 0 ||
      !fold.mayAdvance(own, axis))
    return k.stride(operand, axis, dim);
  if (own.role == Role::Output)
    return k.i64(direction);
  if (own.role == Role::Input && onlyFirstFollows)
    return k.i64(operand == followers.front() ? direction : 0);
  return k.stride(operand, axis, dim);
}

int64_t Operands::getRank(Axis axis) const {
  bool flat = axis == Axis::Folded && fold.capabilities.isSimt() &&
              (k.kind == plan::Kernel::Rows || k.kind == plan::Kernel::Columns);
  return flat ? 1 : std::max<int64_t>(fold.getMaxRank(axis), 1);
}

Val Operands::locate(Axis axis, Val base, Val delta,
                     function_ref<Val(int64_t)> getStride) {
  int64_t rank = getRank(axis);
  if (rank == 1)
    return base * getStride(0) + delta.toI64() * getStride(0);

  Values extents, strides;
  for (int64_t dim : llvm::reverse(llvm::seq(rank))) {
    extents.push_back(dim ? k.extent(axis, dim)
                          : k.plan(axis, &plan::Axis::steps));
    strides.push_back(getStride(dim));
  }
  return k.wrap(
      k.emit<BroadcastIndexOp>(k.getI64Type(), base, delta, extents, strides));
}

Cursor Operands::move(const Cursor &from, Axis axis, Val base, Val delta,
                      Val length) {
  Cursor to = from;
  for (auto [operand, offset] : llvm::enumerate(to))
    if (fold.mayAdvance(fold.operands[operand], axis))
      offset = offset + locate(axis, base, delta, [&](int64_t dim) {
                 Val stride = getStride(operand, axis, dim);
                 return dim == 0 ? stride * length : stride;
               });
  return to;
}

Cursor Operands::atSlice(Val base, Val delta, Val length) {
  return move(Cursor(fold.operands.size(), k.i64(0)), Axis::Kept, base, delta,
              length);
}

Cursor Operands::atStep(const Cursor &slice, Val base, Val delta, Val length) {
  return move(slice, Axis::Folded, base, delta, length);
}

Val Operands::getStepLength(Axis axis, Val base, Val delta, Val length) {
  Val first = locate(axis, base, delta,
                     [&](int64_t dim) { return dim == 0 ? length : k.i64(0); });
  return length.min(k.extent(axis, 0) - first).toI32();
}

Cursor Operands::advance(const Cursor &from, Axis axis, Val elements) {
  Cursor to = from;
  Val distance = elements.toI64();
  for (auto [operand, offset] : llvm::enumerate(to))
    offset = offset + distance * getStride(operand, axis, 0);
  return to;
}

Tile Operands::getTile(const Cursor &first, int64_t count, Val spacing,
                       int64_t lanes) {
  Tile tile = {{}, lanes};
  for (int64_t point : llvm::seq(count)) {
    tile.distances.push_back(spacing * point);
    tile.cursors.push_back(advance(first, Axis::Folded, tile.distances.back()));
  }
  return tile;
}

/// A tile's point, once `operand` is known to follow the lanes: its stride then
/// need not be read, so a row's vectors lie at fixed distances.
Cursor Operands::following(const Tile &tile, size_t point, int64_t operand) {
  Cursor at = tile.cursors[point];
  if (laneAxis == Axis::Folded && !tile.distances.empty())
    at[operand] =
        tile.cursors.front()[operand] + tile.distances[point] * direction;
  return at;
}

Value Operands::getPointer(int64_t operand, const Cursor &at, int64_t lanes) {
  const Fold::Operand &own = fold.operands[operand];
  Val lowest = direction < 0 ? at[operand] - (lanes - 1) : at[operand];
  return k.offsetPointer(k.importPointer(own),
                         lowest * getStorageBytes(own.type));
}

int64_t Operands::getAlignment(Type element, int64_t lanes) const {
  return getStorageAlignment(
      getLaneType(element, fold.capabilities.isSimt() ? lanes : 1));
}

/// Converts between the order of addresses and that of the fold.
Value Operands::orient(Value vector, int64_t lanes) {
  if (lanes == 1 || direction > 0)
    return vector;
  return permuteLanes(k, vector, vector, lanes,
                      [&](int64_t lane) { return lanes - 1 - lane; });
}

static Value getLaneNumbers(Emitter &emitter, Type type, int64_t lanes) {
  auto numbers = llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
    return Attribute(emitter.getIntegerAttr(type, lane));
  });
  return emitter.emit<arith::ConstantOp>(
      DenseElementsAttr::get(VectorType::get(lanes, type), numbers));
}

Value Operands::getMask(const Tile &tile) {
  Val numbers = k.wrap(getLaneNumbers(k, k.getI32Type(), tile.lanes));
  return numbers < k.wrap(splat(k, tile.laneCount, tile.lanes));
}

Value Operands::getIndex(int64_t operand, const Cursor &at, int64_t lanes) {
  Val index = k.wrap(k.import(fold.operands[operand].start)) + at[operand];
  if (lanes > 1) {
    Val stride = k.wrap(splat(k, getStride(operand, laneAxis, 0), lanes));
    Val steps = k.wrap(getLaneNumbers(k, k.getI64Type(), lanes)) * stride;
    index = k.wrap(splat(k, index, lanes)) + steps;
  }
  return fromStorage(k, index, getLaneType(k.getIndexType(), lanes));
}

//===----------------------------------------------------------------------===//
// Loading and storing
//===----------------------------------------------------------------------===//

static Val getGuard(Emitter &emitter, const Tile &tile, size_t point) {
  return tile.guards.empty() ? emitter.boolean(true) : tile.guards[point];
}

static Val hasAllLanes(Emitter &emitter, const Tile &tile) {
  if (tile.lanes == 1 || tile.laneCount.isNull())
    return emitter.boolean(true);
  return tile.laneCount >= tile.lanes;
}

void Operands::prefetch(Value pointer, int64_t bytesAhead) {
  if (!fold.capabilities.isSimt())
    k.emit<LLVM::Prefetch>(k.offsetPointer(pointer, k.i64(bytesAhead)),
                           /*rw=*/0, /*hint=*/3, /*cache=*/1);
}

/// A CPU stops issuing loads once its window fills with an operator's work.
void Operands::prefetchStream(Value vector, int64_t vectorBytes,
                              int64_t point) {
  constexpr int64_t kLineBytes = 64;
  bool alongRow = laneAxis == Axis::Folded;
  if (alongRow && point * vectorBytes % kLineBytes != 0)
    return;
  // Columns read several rows at once, so each needs less of a lead.
  int64_t ahead = alongRow ? 4096 : 1024;
  for (int64_t line = 0; line < vectorBytes; line += kLineBytes)
    prefetch(vector, direction * ahead + line);
}

/// Masked accesses move integers, which no target needs to emulate.
static Type getMaskedType(Emitter &emitter, Type element, int64_t lanes) {
  return getLaneType(emitter.getIntegerType(8 * getStorageBytes(element)),
                     lanes);
}

Values Operands::loadOperand(int64_t operand, const Tile &tile) {
  Type element = fold.operands[operand].type;
  Type type = getLaneType(element, tile.lanes);
  // Only a scan may overwrite an operand.
  bool invariant = !fold.op.isScan();

  auto loadEach = [&](function_ref<Value(const Cursor &)> loadOne) {
    auto loadGuarded = [&] {
      Values loaded;
      for (auto [point, at] : llvm::enumerate(tile.cursors))
        loaded.append(k.ifElse(
            getGuard(k, tile, point), [&] { return Values{loadOne(at)}; },
            [&] { return k.zeros(type); }));
      return loaded;
    };
    return k.ifElse(
        tile.isWhole.isNull() ? k.boolean(false) : tile.isWhole,
        [&] { return llvm::to_vector(llvm::map_range(tile.cursors, loadOne)); },
        loadGuarded);
  };
  auto loadScalar = [&](const Cursor &at) {
    Value pointer = getPointer(operand, at, 1);
    // A value for each row advances too slowly for the CPU to see the pattern.
    if (tile.lanes > 1 && &at == tile.cursors.begin())
      prefetch(pointer, 128);
    Access access = {getAlignment(element, 1), invariant};
    return splat(k, loadValue(k, pointer, element, access), tile.lanes);
  };
  auto loadVector = [&](const Cursor &at) {
    Access access = {getAlignment(element, tile.lanes), invariant};
    size_t point = &at - tile.cursors.begin();
    Value pointer =
        getPointer(operand, following(tile, point, operand), tile.lanes);
    if (fold.operands[operand].role == Role::Input)
      prefetchStream(pointer, getStorageBytes(type), point);
    return orient(loadValue(k, pointer, type, access), tile.lanes);
  };
  auto loadMasked = [&](const Cursor &at) {
    Type bits = getMaskedType(k, element, tile.lanes);
    Value pointer = getPointer(operand, at, tile.lanes), mask = getMask(tile);
    Value loaded = k.emit<LLVM::MaskedLoadOp>(
        bits, pointer, mask, k.zeros(bits).front(), getAlignment(element, 1));
    return fromStorage(
        k, k.createOrFold<arith::BitcastOp>(getStorageType(type), loaded),
        type);
  };

  // One branch serves the whole tile, so its loads stay together.
  Val repeats = tile.lanes == 1 ? k.boolean(true)
                                : getStride(operand, laneAxis, 0).equals(0);
  return k.ifElse(
      repeats, [&] { return loadEach(loadScalar); },
      [&] {
        return k.ifElse(
            hasAllLanes(k, tile), [&] { return loadEach(loadVector); },
            [&] { return loadEach(loadMasked); });
      });
}

Partials Operands::load(const Tile &tile) {
  SmallVector<Values> elements(tile.cursors.size());
  for (size_t operand : llvm::seq(fold.op.getInputs().size()))
    for (auto [point, value] : llvm::enumerate(loadOperand(operand, tile)))
      elements[point].push_back(value);

  Combiner combine(k, tile.lanes);
  bool traps = mayTrap(fold.op.getMap());
  Partials items;
  for (auto [point, at] : llvm::enumerate(tile.cursors)) {
    Values indices(fold.extents.size());
    for (auto [operand, own] : llvm::enumerate(fold.operands))
      if (own.role == Role::Index)
        indices[own.source] = getIndex(operand, at, tile.lanes);
    Val guard = getGuard(k, tile, point);
    Values fields = k.ifElse(
        traps ? guard : k.boolean(true),
        [&] { return emitMap(k, elements[point], indices, tile.lanes); },
        [&] { return combine.getFields({}); });
    items.push_back(
        {fields, guard.getConstant().value_or(0) ? Value() : guard});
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

void Operands::storeOperand(int64_t operand, const Tile &tile,
                            ValueRange values) {
  Type element = fold.operands[operand].type;
  Values pointers = llvm::map_to_vector(tile.cursors, [&](const Cursor &at) {
    return getPointer(operand, at, tile.lanes);
  });
  auto storeEach = [&](Access access) {
    for (auto [pointer, value] : llvm::zip_equal(pointers, values))
      storeValue(k, pointer, orient(value, tile.lanes), access);
  };
  auto storeMasked = [&] {
    for (auto [pointer, value] : llvm::zip_equal(pointers, values)) {
      Value stored = k.createOrFold<arith::BitcastOp>(
          getMaskedType(k, element, tile.lanes), toStorage(k, value));
      k.emit<LLVM::MaskedStoreOp>(stored, pointer, getMask(tile),
                                  getAlignment(element, 1));
    }
  };
  auto storeWhole = [&] {
    // The atomic operation that ends a launch orders these with later loads.
    // Stores that bypass the cache pay only if they fill its lines. Along a row
    // successive vectors do; down a column each must be a line by itself.
    int64_t bytes = tile.lanes * getStorageBytes(element);
    int64_t alignment = laneAxis == Axis::Folded ? 16 : 64;
    Val streams = k.boolean(false);
    if (!fold.capabilities.isSimt() && tile.lanes > 1 && bytes >= alignment) {
      Val bits = k.i64(0);
      for (Value pointer : ArrayRef(pointers).take_front(2))
        bits = bits | k.wrap(k.emit<LLVM::PtrToIntOp>(k.getI64Type(), pointer));
      Val aligned = (bits & (alignment - 1)).equals(0);
      streams = (k.plan(&plan::Plan::streamOutputs) > 0) & aligned;
    }
    k.ifThen(
        streams,
        [&] { storeEach({.alignment = alignment, .nontemporal = true}); },
        [&] { storeEach({getAlignment(element, tile.lanes)}); });
  };
  k.ifThen(hasAllLanes(k, tile), storeWhole, storeMasked);
}

void Operands::store(const Tile &tile, ArrayRef<Partial> results) {
  for (auto [point, guard] : llvm::enumerate(tile.guards))
    k.ifThen(guard, [&] {
      store({{tile.cursors[point]}, tile.lanes, {}, tile.laneCount},
            results[point]);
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
