//===- FoldOps.cpp - Effects, shapes and canonical form -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace sweep;

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

static void getFoldEffects(FoldOpInterface op, Effects &effects) {
  for (OpOperand *operand : op.getShapedOperands()) {
    if (!isa<MemRefType>(operand->get().getType()))
      continue;
    if (op.isOutput(*operand))
      effects.emplace_back(MemoryEffects::Write::get(), operand);
    else
      effects.emplace_back(MemoryEffects::Read::get(), operand);
  }
}

void ReduceOp::getEffects(Effects &effects) { getFoldEffects(*this, effects); }

void ScanOp::getEffects(Effects &effects) { getFoldEffects(*this, effects); }

static LogicalResult reifyFoldShapes(FoldOpInterface op, OpBuilder &builder,
                                     ReifiedRankedShapedTypeDims &shapes) {
  for (Value output : op.getOutputs().take_front(op->getNumResults()))
    shapes.push_back(tensor::getMixedSizes(builder, op.getLoc(), output));
  return success();
}

LogicalResult ReduceOp::reifyResultShapes(OpBuilder &builder,
                                          ReifiedRankedShapedTypeDims &shapes) {
  return reifyFoldShapes(*this, builder, shapes);
}

LogicalResult ScanOp::reifyResultShapes(OpBuilder &builder,
                                        ReifiedRankedShapedTypeDims &shapes) {
  return reifyFoldShapes(*this, builder, shapes);
}

/// Has `finalize` yield only the results in use, so that the others are neither
/// allocated nor stored.
static LogicalResult dropUnusedResults(FoldOpInterface op,
                                       PatternRewriter &rewriter) {
  BitVector unused(op->getNumResults());
  for (OpResult result : op->getResults())
    unused[result.getResultNumber()] = result.use_empty();
  if (unused.none() || unused.all())
    return failure();

  rewriter.startOpModification(op);
  if (op.getFinalize().empty()) {
    OpBuilder::InsertionGuard guard(rewriter);
    SmallVector<Type> fields = op.getPartialTypes();
    Block *body =
        rewriter.createBlock(&op.getFinalize(), {}, fields,
                             SmallVector<Location>(fields.size(), op.getLoc()));
    YieldOp::create(rewriter, op.getLoc(), body->getArguments());
  }
  op.getFinalize().front().getTerminator()->eraseOperands(unused);
  size_t inputs = op.getInputs().size();
  auto positions = llvm::to_vector(unused.set_bits());
  for (unsigned position : llvm::reverse(positions)) {
    op.getOutputsMutable().erase(position);
    if (ArrayAttr maps = op.getIndexingMapsAttr();
        maps && maps.size() > inputs) {
      SmallVector<Attribute> remaining(maps.getValue());
      remaining.erase(remaining.begin() + inputs + position);
      op->setAttr("indexing_maps", rewriter.getArrayAttr(remaining));
    }
  }
  rewriter.finalizeOpModification(op);
  rewriter.eraseOpResults(op, unused);
  return success();
}

static LogicalResult foldTensorCasts(FoldOpInterface op,
                                     PatternRewriter &rewriter) {
  if (!tensor::hasFoldableTensorCastOperand(op))
    return failure();
  SmallVector<Type> types(op->getResultTypes());
  Operation *copy = rewriter.clone(*op);
  rewriter.startOpModification(copy);
  copy->setOperands(tensor::getUpdatedOperandsAfterCastOpFolding(
      cast<DestinationStyleOpInterface>(*op), types));
  SmallVector<Value> results;
  for (auto [result, type] : llvm::zip_equal(copy->getResults(), types)) {
    Type old = result.getType();
    result.setType(type);
    results.push_back(
        rewriter.createOrFold<tensor::CastOp>(op.getLoc(), old, result));
  }
  rewriter.finalizeOpModification(copy);
  rewriter.replaceOp(op, results);
  return success();
}

template <typename OpTy>
static void addFoldPatterns(RewritePatternSet &patterns) {
  patterns.add(+[](OpTy op, PatternRewriter &rewriter) {
    return dropUnusedResults(op, rewriter);
  });
  // Must win over the tensor dialect's own, which crashes on an absent region.
  patterns.add(
      +[](OpTy op, PatternRewriter &rewriter) {
        return foldTensorCasts(op, rewriter);
      },
      /*benefit=*/2);
}

void ReduceOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  addFoldPatterns<ReduceOp>(results);
}

void ScanOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                         MLIRContext *) {
  addFoldPatterns<ScanOp>(results);
}
