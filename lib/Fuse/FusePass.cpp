//===- FusePass.cpp - The order of the fusions ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fusions.h"
#include "sweep/Passes.h"
#include "sweep/Support/Order.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPFUSE
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

/// Asking for an intermediate's extents would keep it alive.
static void resolveDims(Operation *root) {
  SmallVector<Operation *> dims;
  root->walk([&](ShapedDimOpInterface dim) { dims.push_back(dim); });
  RewritePatternSet patterns(root->getContext());
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  (void)applyOpPatternsGreedily(
      dims, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

namespace {
struct FusePass : sweep::impl::SweepFuseBase<FusePass> {
  using SweepFuseBase::SweepFuseBase;

  /// A fusion erases only `op` and earlier ops.
  void forEachFold(function_ref<void(FoldOpInterface)> fuse) {
    SmallVector<FoldOpInterface> ops;
    DominanceInfo dominance;
    getOperation()->walk([&](FoldOpInterface op) {
      if (isInOrderedCode(op, dominance))
        ops.push_back(op);
    });
    llvm::for_each(ops, fuse);
  }

  void runOnOperation() override {
    resolveDims(getOperation());
    Motion motion(getOperation(), checkedOverlap);
    // Producers go first, so that siblings show their common source.
    forEachFold([&](FoldOpInterface op) {
      while (op)
        op = fuseProducer(op, motion);
    });
    forEachFold([&](FoldOpInterface op) {
      if (!fuseAsSibling(op, motion))
        fuseAsConsumer(op, motion);
    });
  }
};
} // namespace
