//===- ChainPass.cpp - Finding folds that can share each row --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"
#include "sweep/Passes.h"

#include "mlir/Analysis/AliasAnalysis.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPCHAIN
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;

/// The number of leading dimensions that `op` keeps, if it folds all the rest.
static std::optional<int64_t> countRowDims(FoldOpInterface op) {
  int64_t kept = op.getRank() - op.getFoldedDims().size();
  if (kept == 0 || kept == op.getRank() ||
      *llvm::min_element(op.getFoldedDims()) != kept)
    return std::nullopt;
  return kept;
}

namespace {
class Chain {
public:
  explicit Chain(AliasAnalysis &aliases) : aliases(aliases) {}

  void add(FoldOpInterface op) {
    if (!accepts(op))
      finish();
    if (!ops.empty() || countRowDims(op))
      ops.push_back(op);
  }

  void finish() {
    if (ops.size() > 1) {
      IntegerAttr number = Builder(ops.front()).getI64IntegerAttr(count++);
      for (FoldOpInterface op : ops)
        op->setDiscardableAttr(kChainAttr, number);
    }
    ops.clear();
  }

private:
  bool accepts(FoldOpInterface op);

  AliasAnalysis &aliases;
  SmallVector<FoldOpInterface> ops;
  int64_t count = 0;
};
} // namespace

bool Chain::accepts(FoldOpInterface op) {
  constexpr size_t kMaxOps = 8;
  if (ops.empty() || ops.size() == kMaxOps ||
      op.getRank() != ops.front().getRank())
    return false;
  int64_t rowDims = *countRowDims(ops.front());
  if (!op.getFoldedDims().empty() && countRowDims(op) != rowDims)
    return false;
  auto picksRow = [&](int64_t dim) { return dim >= 0 && dim < rowDims; };

  bool readsAgain = false;
  for (OpOperand *own : op.getShapedOperands())
    for (FoldOpInterface earlier : ops)
      for (OpOperand *other : earlier.getShapedOperands()) {
        SmallVector<int64_t> dims = op.getIterationDims(*own);
        bool sameRows =
            own->get() == other->get() &&
            llvm::equal(dims, earlier.getIterationDims(*other),
                        [&](int64_t a, int64_t b) {
                          return a == b || (!picksRow(a) && !picksRow(b));
                        });
        if (!sameRows && (op.isOutput(*own) || earlier.isOutput(*other)) &&
            !aliases.alias(own->get(), other->get()).isNo())
          return false;
        readsAgain |= sameRows && op.isInput(*own) &&
                      llvm::equal(dims, llvm::seq(op.getRank()));
      }
  return readsAgain;
}

namespace {
struct ChainPass : sweep::impl::SweepChainBase<ChainPass> {
  void runOnOperation() override {
    Chain chain(getAnalysis<AliasAnalysis>());
    getOperation()->walk([&](Block *block) {
      for (Operation &op : *block) {
        auto fold = dyn_cast<FoldOpInterface>(op);
        if (fold && fold->getNumResults() == 0) {
          fold->removeDiscardableAttr(kChainAttr);
          chain.add(fold);
        } else if (!isMemoryEffectFree(&op) &&
                   !hasSingleEffect<MemoryEffects::Allocate>(&op)) {
          chain.finish();
        }
      }
      chain.finish();
    });
  }
};
} // namespace
