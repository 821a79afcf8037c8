//===- Lanes.cpp - Folds across the lanes of a vector ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lanes.h"

#include "Operator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace sweep;

using LaneSource = function_ref<int64_t(int64_t)>;

Value sweep::permuteLanes(Emitter &emitter, Value first, Value second,
                          int64_t lanes, LaneSource source) {
  if (lanes == 1)
    return emitter.createOrFold<vector::ExtractOp>(first, source(0));
  return emitter.createOrFold<vector::ShuffleOp>(
      first, second, llvm::map_to_vector(llvm::seq(lanes), source));
}

/// The result has `first`'s flag.
static Partial permute(KernelBuilder &k, const Partial &first,
                       const Partial &second, int64_t lanes,
                       LaneSource source) {
  Partial result = first;
  for (auto [field, other] : llvm::zip_equal(result.fields, second.fields))
    field = permuteLanes(k, field, other, lanes, source);
  return result;
}

Val sweep::getLaneNumbers(Emitter &emitter, unsigned bits, int64_t lanes) {
  auto numbers = llvm::map_to_vector(
      llvm::seq(lanes), [&](int64_t lane) { return APInt(bits, lane); });
  return emitter.wrap(emitter.emit<arith::ConstantOp>(DenseElementsAttr::get(
      VectorType::get(lanes, emitter.getIntegerType(bits)), numbers)));
}

Val sweep::getLaneMask(Emitter &emitter, Val count, int64_t lanes) {
  if (lanes == 1)
    return count > 0;
  if (lanes <= 16)
    return getLaneNumbers(emitter, 32, lanes) < count;
  // Narrow numbers fit in one register.
  return getLaneNumbers(emitter, 8, lanes) < count.min(lanes).toWidth(8);
}

Val sweep::getLaneMask(Emitter &emitter, Val begin, Val end, int64_t lanes) {
  Val mask = getLaneMask(emitter, end, lanes);
  if (begin.getConstant() == 0)
    return mask;
  return mask & getLaneMask(emitter, begin, lanes).equals(0);
}

Partial sweep::splatLanes(KernelBuilder &k, const Partial &scalar,
                          int64_t lanes) {
  return scalar.transform([&](Value field) { return splat(k, field, lanes); });
}

Partial sweep::extractLane(KernelBuilder &k, const Partial &vector,
                           int64_t lane) {
  return permute(k, vector, vector, 1, [&](int64_t) { return lane; });
}

Partials sweep::splitLanes(KernelBuilder &k, const Partial &vector,
                           int64_t lanes) {
  Partials scalars;
  for (int64_t lane : llvm::seq(lanes))
    scalars.push_back(extractLane(k, vector, lane));
  return scalars;
}

Values sweep::joinLanes(KernelBuilder &k, ArrayRef<Values> scalars) {
  Values vectors;
  for (size_t field : llvm::seq(scalars.front().size())) {
    Values lanes = llvm::map_to_vector(
        scalars, [&](const Values &scalar) { return scalar[field]; });
    vectors.push_back(k.emit<vector::FromElementsOp>(
        getLaneType(lanes.front().getType(), lanes.size()), lanes));
  }
  return vectors;
}

/// Folds neighbouring lanes of `first` then `second` into `lanes` lanes. If
/// `count` is not null, only so many exist, and it is updated.
static Partial foldPairs(KernelBuilder &k, const Partial &first,
                         const Partial &second, int64_t lanes, Val &count) {
  // Halves are cheaper to take than even and odd lanes.
  bool halves = k.fold.spec.commutative;
  Partial earlier = permute(k, first, second, lanes, [&](int64_t lane) {
    return halves ? lane : 2 * lane;
  });
  Partial later = permute(k, first, second, lanes, [&](int64_t lane) {
    return halves ? lanes + lane : 2 * lane + 1;
  });
  Values fields = emitCombine(k, earlier.fields, later.fields, lanes);
  if (count.isNull())
    return {fields, first.flag};
  Val pairs = halves ? (count - lanes).max(0) : count >> 1;
  count = count - pairs;
  return {k.selectEach(getLaneMask(k, pairs, lanes), fields, earlier.fields),
          first.flag};
}

Partial sweep::foldLanes(KernelBuilder &k, ArrayRef<Partial> vectors,
                         int64_t lanes, Val count) {
  if (lanes == 1 || vectors.front().isUnset())
    return Combiner(k, 1).fold(vectors);
  Partials level(vectors);
  for (size_t pairs = level.size() / 2; pairs > 0; pairs /= 2)
    for (size_t pair : llvm::seq(pairs))
      level[pair] =
          foldPairs(k, level[2 * pair], level[2 * pair + 1], lanes, count);
  Partial result = level.front();
  for (int64_t width = lanes / 2; width > 0; width /= 2)
    result = foldPairs(k, result, result, width, count);
  return result;
}

/// Regroups consecutive vectors so that each lane has consecutive elements, one
/// from each.
static Partials dealToLanes(KernelBuilder &k, ArrayRef<Partial> vectors,
                            int64_t lanes) {
  if (vectors.size() == 1)
    return Partials(vectors);
  Partials result(vectors.size());
  for (int64_t parity : {0, 1}) {
    Partials half;
    for (size_t first = 0; first < vectors.size(); first += 2)
      half.push_back(permute(k, vectors[first], vectors[first + 1], lanes,
                             [&](int64_t lane) { return 2 * lane + parity; }));
    for (auto [position, vector] : llvm::enumerate(dealToLanes(k, half, lanes)))
      result[2 * position + parity] = vector;
  }
  return result;
}

static Partials collectFromLanes(KernelBuilder &k, ArrayRef<Partial> vectors,
                                 int64_t lanes) {
  if (vectors.size() == 1)
    return Partials(vectors);
  Partials halves[2], result;
  for (auto [position, vector] : llvm::enumerate(vectors))
    halves[position % 2].push_back(vector);
  for (Partials &half : halves)
    half = collectFromLanes(k, half, lanes);
  for (auto [even, odd] : llvm::zip_equal(halves[0], halves[1]))
    for (int64_t first : {int64_t{0}, lanes / 2})
      result.push_back(permute(k, even, odd, lanes, [&](int64_t lane) {
        return lane % 2 * lanes + first + lane / 2;
      }));
  return result;
}

static Partial scanOneVector(KernelBuilder &k, const Combiner &combine,
                             Partial vector) {
  int64_t lanes = combine.lanes;
  for (int64_t distance = 1; distance < lanes; distance *= 2) {
    Partial earlier = permute(k, vector, vector, lanes, [&](int64_t lane) {
      return (lane - distance) & (lanes - 1);
    });
    vector =
        permute(k, vector, combine(earlier, vector), lanes, [&](int64_t lane) {
          return lane < distance ? lane : lanes + lane;
        });
  }
  return vector;
}

/// Each lane scans its own elements, so the lanes meet only once for all the
/// vectors.
Partials sweep::scanLanes(KernelBuilder &k, Prefix &prefix,
                          ArrayRef<Partial> vectors, int64_t lanes) {
  Combiner combine(k, lanes);
  if (lanes == 1)
    return combine.scan(prefix, vectors);

  Partials items = dealToLanes(k, vectors, lanes);
  Partial totals = scanOneVector(k, combine, combine.fold(items));
  Partial carry = combine.getTotal(prefix), after = combine(carry, totals);
  prefix.local =
      combine(prefix.local, permute(k, totals, totals, lanes,
                                    [&](int64_t) { return lanes - 1; }));

  Partials outputs = {
      permute(k, {combine.getFields(carry), {}}, after, lanes,
              [&](int64_t lane) { return lane ? lanes + lane - 1 : 0; })};
  for (const Partial &item : llvm::drop_end(items)) {
    Partial next = combine(outputs.back(), item);
    // With no carry, nothing comes before the first lane's first element.
    if (outputs.size() == 1 && !carry.isSet()) {
      Val bare =
          k.select(carry.isUnset() ? k.boolean(false) : k.wrap(carry.flag),
                   k.i32(0), k.i32(1));
      next.fields =
          k.selectEach(getLaneMask(k, bare, lanes), item.fields, next.fields);
    }
    outputs.push_back(next);
  }
  if (!k.fold.op.getExclusive()) {
    outputs.erase(outputs.begin());
    outputs.push_back(after);
  }
  return collectFromLanes(k, outputs, lanes);
}
