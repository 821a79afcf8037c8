//===- Lanes.cpp - Folds across the lanes of a vector ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lanes.h"

#include "Operator.h"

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

/// Folds neighbouring lanes of `first` then `second` into `lanes` lanes.
static Partial foldPairs(KernelBuilder &k, const Partial &first,
                         const Partial &second, int64_t lanes) {
  // Halves are cheaper to take than even and odd lanes.
  bool halves = k.fold.spec.commutative;
  Partial earlier = permute(k, first, second, lanes, [&](int64_t lane) {
    return halves ? lane : 2 * lane;
  });
  Partial later = permute(k, first, second, lanes, [&](int64_t lane) {
    return halves ? lanes + lane : 2 * lane + 1;
  });
  return {emitCombine(k, earlier.fields, later.fields, lanes), first.flag};
}

Partial sweep::foldLanes(KernelBuilder &k, ArrayRef<Partial> vectors,
                         int64_t lanes) {
  if (lanes == 1 || vectors.front().isUnset())
    return Combiner(k, 1).fold(vectors);
  Partials level(vectors);
  for (size_t count = level.size() / 2; count > 0; count /= 2)
    for (size_t pair : llvm::seq(count))
      level[pair] = foldPairs(k, level[2 * pair], level[2 * pair + 1], lanes);
  Partial result = level.front();
  for (int64_t width = lanes / 2; width > 0; width /= 2)
    result = foldPairs(k, result, result, width);
  return result;
}

Partials sweep::scanLanes(KernelBuilder &k, Prefix &prefix,
                          ArrayRef<Partial> vectors, int64_t lanes) {
  Combiner combine(k, lanes);
  if (lanes == 1)
    return combine.scan(prefix, vectors);

  Partials outputs;
  for (Partial scanned : vectors) {
    // Each aligned group's upper half takes in the last lane of its lower half.
    for (int64_t half = 1; half < lanes; half *= 2) {
      Partial lower = permute(k, scanned, scanned, lanes, [&](int64_t lane) {
        return (lane & ~(2 * half - 1)) + half - 1;
      });
      scanned = permute(
          k, scanned, combine(lower, scanned), lanes,
          [&](int64_t lane) { return lane & half ? lanes + lane : lane; });
    }

    Partial inclusive = combine(prefix.local, scanned);
    Partial output = combine.getTotal({prefix.base, inclusive});
    if (k.fold.op.getExclusive()) {
      Partial before = {combine.getFields(combine.getTotal(prefix)), {}};
      output = permute(k, before, output, lanes, [&](int64_t lane) {
        return lane ? lanes + lane - 1 : 0;
      });
    }
    outputs.push_back(output);
    prefix.local = permute(k, inclusive, inclusive, lanes,
                           [&](int64_t) { return lanes - 1; });
  }
  return outputs;
}
