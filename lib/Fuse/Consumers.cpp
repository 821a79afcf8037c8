//===- Consumers.cpp - Moving elementwise consumers into `finalize` -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fusions.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

/// Gives each of the consumer's dimensions as one of the fold's, or as 0. Null
/// unless each point of the consumer reads one point of the fold.
static AffineMap matchDims(const Draft &consumer, const Draft &fold,
                           ArrayRef<unsigned> outputs) {
  MLIRContext *context = fold.op.getContext();
  SmallVector<int64_t> shape = consumer.op.getStaticShape();
  AffineMap common;
  for (auto [input, output] : llvm::zip_equal(consumer.inputs, outputs)) {
    SmallVector<AffineExpr> dims(shape.size(),
                                 getAffineConstantExpr(0, context));
    for (auto [read, written] : llvm::zip_equal(
             input.map.getResults(), fold.outputs[output].map.getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(read);
          dim && shape[dim.getPosition()] != 1)
        dims[dim.getPosition()] = written;
    AffineMap own = AffineMap::get(fold.op.getRank(), 0, dims, context);
    if (!consumer.spans(input.map) || (common && own != common))
      return {};
    common = own;
  }
  return common;
}

/// An output must index each kept dimension, even one of extent 1.
static AffineMap indexUnitDims(AffineMap map, AffineMap sibling) {
  auto results = llvm::to_vector(map.getResults());
  for (AffineExpr dim : sibling.getResults())
    if (auto *free = llvm::find(results, 0);
        free != results.end() && !llvm::is_contained(results, dim))
      *free = dim;
  return AffineMap::get(map.getNumDims(), 0, results, map.getContext());
}

FoldOpInterface fuse::fuseAsConsumer(FoldOpInterface op, Motion &motion) {
  if (!isElementwise(op) || usesIndices(op) || op.getInputs().empty())
    return {};
  Draft consumer(op);
  FoldOpInterface fold;
  SmallVector<unsigned> read;
  for (Access &input : consumer.inputs) {
    input = skipUnitReshapes(input);
    std::optional<Intermediate> array = findIntermediate(input.array, op);
    if (!array || (fold && array->writer != fold))
      return {};
    fold = array->writer;
    read.push_back(array->output);
  }
  Draft draft(fold);
  AffineMap dims = matchDims(consumer, draft, read);
  if (!dims || !fitTogether(fold, op))
    return {};

  // The fold keeps the outputs that something else needs.
  SmallVector<Access> old = std::exchange(draft.outputs, {});
  SmallVector<unsigned> kept;
  Values dropped;
  for (auto [number, output] : llvm::enumerate(old)) {
    std::optional<Intermediate> array =
        findIntermediate(getWritten(fold, number), op);
    if (array && !array->hasOtherUses &&
        llvm::all_of(array->reads,
                     [&](OpOperand *use) { return use->getOwner() == op; })) {
      dropped.push_back(getWritten(fold, number));
      continue;
    }
    kept.push_back(number);
    draft.outputs.push_back(output);
  }
  for (const Access &output : consumer.outputs)
    draft.outputs.push_back(
        {output.array,
         indexUnitDims(output.map.compose(dims), old.front().map)});
  if (!draft.isValid() || !motion.hoist(op, fold, /*throughInputs=*/true))
    return {};

  draft.parts.finalize = [&](OpBuilder &builder, Location, ValueRange partial) {
    Values finished = emitRegion(builder, fold.getFinalize(), partial);
    auto pick = [&](unsigned number) { return finished[number]; };
    Values results = llvm::map_to_vector(kept, pick);
    Values mapped =
        emitRegion(builder, op.getMap(), llvm::map_to_vector(read, pick));
    results.append(emitRegion(builder, op.getFinalize(), mapped));
    return results;
  };
  FoldOpInterface built = draft.build();
  for (auto [number, result] : llvm::zip(kept, built->getResults()))
    fold->getResult(number).replaceAllUsesWith(result);
  op->replaceAllUsesWith(built->getResults().take_back(op->getNumResults()));
  op.erase();
  bool onTensors = fold->getNumResults() != 0;
  for (Value array : dropped)
    eraseUnusedViews(array);
  fold.erase();
  if (!onTensors)
    llvm::for_each(dropped, eraseIfUnused);
  return built;
}
