//===- Producers.cpp - Moving elementwise producers into `map` ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fusions.h"
#include "sweep/Dialect/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

namespace {
/// Some arrays, and how to get one input's element from theirs.
struct Substitute {
  SmallVector<Access> inputs;
  std::function<Value(OpBuilder &, ValueRange)> emit;
  bool extrudes = false;
};
} // namespace

static FoldOpInterface replaceInput(FoldOpInterface op, unsigned number,
                                    const Substitute &substitute) {
  Draft draft(op);
  SmallVector<Access> old = std::exchange(draft.inputs, {});
  SmallVector<SmallVector<unsigned>> positions;
  for (auto [at, access] : llvm::enumerate(old))
    positions.push_back(llvm::map_to_vector(
        at == number ? ArrayRef(substitute.inputs) : ArrayRef(access),
        [&](const Access &input) { return draft.addInput(input); }));
  draft.extrudes |= substitute.extrudes;
  if (!draft.isValid())
    return {};

  draft.parts.map = [&](OpBuilder &builder, Location, ValueRange elements) {
    Values arguments;
    for (auto [at, own] : llvm::enumerate(positions)) {
      Values read = llvm::map_to_vector(
          own, [&](unsigned position) { return elements[position]; });
      arguments.push_back(at == number ? substitute.emit(builder, read)
                                       : read.front());
    }
    return emitRegion(builder, op.getMap(), arguments);
  };
  FoldOpInterface built = draft.build();
  op->replaceAllUsesWith(built);
  op.erase();
  eraseIfUnused(skipUnitReshapes(old[number]).array);
  return built;
}

/// Whether computing `producer` again costs no more than loading its result.
static bool onlyConverts(FoldOpInterface producer) {
  auto isCheap = [](Operation &op) {
    return isa<CastOpInterface, IndexOp, YieldOp>(op) ||
           op.hasTrait<OpTrait::ConstantLike>();
  };
  return llvm::all_of(producer.getMap().getOps(), isCheap) &&
         llvm::all_of(producer.getFinalize().getOps(), isCheap);
}

static bool paysToFuse(const Intermediate &array, const Draft &producer) {
  int64_t reads = 0, written = getStorageBytes(
                         getElementTypeOrSelf(producer.outputs.front().array));
  for (const Access &input : producer.inputs)
    if (producer.spans(input.map))
      reads += getStorageBytes(getElementTypeOrSelf(input.array));
  bool isCheap = onlyConverts(producer.op);
  if (isCheap && reads <= written)
    return true;

  SmallPtrSet<Operation *, 4> readers;
  for (OpOperand *read : array.reads) {
    Draft reader(cast<FoldOpInterface>(read->getOwner()));
    if (reader.op->getBlock() != producer.op->getBlock() ||
        (!isCheap &&
         !reader.spans(reader.inputs[read->getOperandNumber()].map)))
      return false;
    readers.insert(reader.op);
  }
  // Unbounded, each stage of a long function would repeat all those before it.
  constexpr int kMaxRepeatedOps = 16;
  int64_t count = readers.size();
  if (count > 1 && countOps(producer.op) > kMaxRepeatedOps)
    return false;
  return !array.hasOtherUses && count * reads <= reads + (count + 1) * written;
}

static std::optional<Substitute>
inlineProducer(const Draft &reader, const Access &access, Motion &motion) {
  std::optional<Intermediate> array = findIntermediate(access.array, reader.op);
  if (!array || !isElementwise(array->writer) ||
      array->writer.getOutputs().size() != 1 ||
      !fitTogether(array->writer, reader.op))
    return std::nullopt;
  FoldOpInterface writer = array->writer;
  Draft producer(writer);
  if (!paysToFuse(*array, producer) || !motion.canSink(writer, reader.op))
    return std::nullopt;
  // Where extents may repeat, the inputs alone must keep giving them.
  bool extrudes = producer.extrudes;
  producer.extrudes = true;
  if ((extrudes || reader.extrudes) &&
      (usesIndices(writer) || !producer.isValid()))
    return std::nullopt;

  AffineMap dims =
      inversePermutation(producer.outputs.front().map).compose(access.map);
  for (Access &input : producer.inputs)
    input.map = input.map.compose(dims);
  auto emit = [=](OpBuilder &builder, ValueRange elements) mutable {
    Values partial = emitRegion(builder, writer.getMap(), elements, dims);
    return emitRegion(builder, writer.getFinalize(), partial).front();
  };
  return Substitute{producer.inputs, emit, extrudes};
}

/// Turns a reshape of a map into a map of reshapes, so that it can fuse.
static bool swapWithReshape(Value array) {
  Operation *reshape = array.getDefiningOp();
  if (!isa_and_nonnull<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(reshape))
    return false;
  Value source = reshape->getOperand(0);
  auto op = source.getDefiningOp<FoldOpInterface>();
  auto from = cast<RankedTensorType>(source.getType()),
       to = cast<RankedTensorType>(array.getType());
  if (!op || !isElementwise(op) || op->getNumResults() != 1 ||
      !op->hasOneUse() || usesIndices(op) ||
      op->getBlock() != reshape->getBlock())
    return false;
  Draft draft(op);
  AffineMap layout = draft.outputs.front().map,
            identity = AffineMap::getMultiDimIdentityMap(to.getRank(),
                                                         op.getContext());
  auto isAlike = [&](const Access &input) {
    return input.map == layout &&
           cast<ShapedType>(input.array.getType()).getShape() ==
               from.getShape();
  };
  if (draft.extrudes || !llvm::all_of(draft.inputs, isAlike) ||
      !isFoldIndexingMap(identity))
    return false;

  OpBuilder builder(reshape);
  auto reshaped = [&](Value operand) {
    Operation *copy = builder.clone(*reshape);
    copy->setOperand(0, operand);
    copy->getResult(0).setType(to.clone(getElementTypeOrSelf(operand)));
    draft.parts.indexingMaps.push_back(identity);
    return Value(copy->getResult(0));
  };
  draft.parts.inputs = llvm::map_to_vector(op.getInputs(), reshaped);
  draft.parts.outputs = {reshaped(op.getOutputs().front())};
  reshape->replaceAllUsesWith(
      buildReduce(builder, op.getLoc(), draft.parts, {}));
  reshape->erase();
  op.erase();
  return true;
}

FoldOpInterface fuse::fuseProducer(FoldOpInterface op, Motion &motion) {
  Draft draft(op);
  for (auto [number, input] : llvm::enumerate(draft.inputs)) {
    Access source = skipUnitReshapes(input);
    if (swapWithReshape(source.array))
      return op;

    SmallVector<Substitute, 2> choices;
    if (SplatElementsAttr splat;
        matchPattern(source.array, m_Constant(&splat)) &&
        splat.getElementType().isIntOrIndexOrFloat())
      choices.push_back({{}, [=](OpBuilder &builder, ValueRange) mutable {
                           return arith::ConstantOp::create(
                               builder, op.getLoc(),
                               splat.getSplatValue<TypedAttr>());
                         }});
    if (std::optional<Substitute> inlined =
            inlineProducer(draft, source, motion))
      choices.push_back(*inlined);
    if (source != input || llvm::count(draft.inputs, input) > 1)
      choices.push_back(
          {{source}, [](OpBuilder &, ValueRange read) { return read[0]; }});
    for (const Substitute &choice : choices)
      if (FoldOpInterface built = replaceInput(op, number, choice))
        return built;
  }
  return {};
}
