//===- ImportPass.cpp - Choosing the linalg ops to convert ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prepare.h"
#include "Source.h"
#include "sweep/Passes.h"
#include "sweep/Support/DimOps.h"
#include "sweep/Support/Order.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPIMPORT
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;
using linalg::LinalgOp;

static bool isView(Operation *op) {
  return isa_and_nonnull<tensor::CastOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp, ViewLikeOpInterface>(op);
}

/// Calls `visit` on each use of `array`, or of a view of it.
static void visitUses(Value array, function_ref<void(OpOperand &)> visit) {
  for (OpOperand &use : array.getUses())
    if (isView(use.getOwner()))
      visitUses(use.getOwner()->getResult(0), visit);
    else
      visit(use);
}

/// The linalg ops that write what `fold` reads, or read what it writes.
static SetVector<Operation *> findNeighbours(FoldOpInterface fold) {
  SetVector<Operation *> found;
  auto addReaders = [&](OpOperand &use) {
    if (auto op = dyn_cast<LinalgOp>(use.getOwner());
        op && (op.isDpsInput(&use) || op.payloadUsesValueFromOperand(&use)))
      found.insert(op);
  };
  auto addWriters = [&](OpOperand &use) {
    if (auto op = dyn_cast<LinalgOp>(use.getOwner()); op && op.isDpsInit(&use))
      found.insert(op);
  };
  for (OpOperand *operand : fold.getShapedOperands()) {
    Value array = operand->get();
    while (isView(array.getDefiningOp()))
      array = array.getDefiningOp()->getOperand(0);
    if (isa<BaseMemRefType>(array.getType()) && fold.isOutput(*operand))
      visitUses(array, addReaders);
    else if (isa<BaseMemRefType>(array.getType()))
      visitUses(array, addWriters);
    else if (array.getDefiningOp<LinalgOp>() && !fold.isOutput(*operand))
      found.insert(array.getDefiningOp());
  }
  for (Value result : fold->getResults())
    visitUses(result, addReaders);
  return found;
}

static bool reduces(LinalgOp op) {
  return op.getNumDpsInits() > 0 && !getFoldedDims(op).empty();
}

namespace {
struct ImportPass : sweep::impl::SweepImportBase<ImportPass> {
  using SweepImportBase::SweepImportBase;

  /// Null if `op` is left alone.
  FoldOpInterface convert(LinalgOp op) {
    Conversion conversion = {{}, findUnsupported(op)};
    if (conversion.unsupported.empty())
      hoistExtractions(op);
    if (conversion.unsupported.empty() && reduces(op)) {
      // A choice must see that it compares the very value that it takes.
      IRRewriter rewriter(op);
      DominanceInfo dominance;
      eliminateCommonSubExpressions(rewriter, dominance, op);
      conversion = convertReduction(op, strict);
    } else if (conversion.unsupported.empty()) {
      conversion = convertElementwise(op);
    }
    if (conversion.fold)
      return conversion.fold;

    if (conversion.unsupported.empty() || all)
      signalPassFailure();
    if (!conversion.unsupported.empty() && (all || reduces(op)))
      (all ? emitError(op.getLoc()) : emitRemark(op.getLoc()))
          << "cannot convert '" << op->getName()
          << "' to a fold: " << conversion.unsupported;
    return {};
  }

  template <typename OpTy>
  SmallVector<OpTy> collect(function_ref<bool(OpTy)> wanted) {
    SmallVector<OpTy> ops;
    DominanceInfo dominance;
    getOperation()->walk([&](OpTy op) {
      if (wanted(op) && isInOrderedCode(op, dominance))
        ops.push_back(op);
    });
    return ops;
  }

  void runOnOperation() override {
    if (failed(verifyDimOps(getOperation())))
      return signalPassFailure();
    decomposeSoftmaxes(getOperation());
    dropIdleBroadcasts(getOperation());
    // Reductions go first, while the fills that start them are still fills.
    for (LinalgOp op : collect<LinalgOp>([&](LinalgOp op) {
           return reduces(op) &&
                  (all || isa<linalg::GenericOp, linalg::ReduceOp>(*op));
         }))
      convert(op);
    if (all) {
      for (LinalgOp op : collect<LinalgOp>(std::not_fn(reduces)))
        convert(op);
      return;
    }

    auto folds = collect<FoldOpInterface>([](auto) { return true; });
    while (!folds.empty())
      for (Operation *neighbour : findNeighbours(folds.pop_back_val()))
        if (auto op = cast<LinalgOp>(neighbour); !reduces(op))
          if (FoldOpInterface fold = convert(op))
            folds.push_back(fold);
  }
};
} // namespace
