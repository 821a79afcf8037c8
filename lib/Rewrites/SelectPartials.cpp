//===- SelectPartials.cpp - Combining partials with selects ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CombineSides.h"
#include "sweep/Dialect/OperatorAnalysis.h"
#include "sweep/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPSELECTPARTIALS
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;

static void rewriteWithSelects(PartialCombineOp op) {
  CombineSides sides(op);
  Emitter &e = sides.e;
  const Unpacked &earlier = sides.earlier, &later = sides.later;
  if (mayTrap(op.getBody()))
    return sides.replaceWith(e.ifElse(
        earlier.set & later.set, [&] { return sides.applyOperator(); },
        [&] {
          return e.selectEach(earlier.set, earlier.fields, later.fields);
        }));

  Values ifEarlier =
      e.selectEach(later.set, sides.applyOperator(), earlier.fields);
  sides.replaceWith(e.selectEach(earlier.set, ifEarlier, later.fields));
}

/// The carried partials that every trip of a thread's innermost loop sets.
static SmallVector<unsigned> findSeeded(scf::ForOp loop) {
  WalkResult serial = loop.getBody()->walk([](Operation *op) {
    return isa<LoopLikeOpInterface, gpu::BarrierOp, gpu::ShuffleOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  SmallVector<unsigned> seeded;
  for (auto [position, value] : llvm::enumerate(loop.getYieldedValues()))
    if (auto make = value.getDefiningOp<PartialMakeOp>();
        make && matchPattern(make.getSet(), m_One()) &&
        !serial.wasInterrupted())
      seeded.push_back(position);
  return seeded;
}

/// Runs the first trip ahead of the loop, which then carries bare fields.
static void peelFirstTrip(scf::ForOp loop, ArrayRef<unsigned> seeded) {
  Emitter e(loop);
  auto trip = [&](Value index, ValueRange carried) {
    Values arguments = {index};
    llvm::append_range(arguments, carried);
    return cloneBlock(e, *loop.getBody(), arguments);
  };
  auto dropFlags = [&](ValueRange values) {
    Values bare;
    for (auto [position, value] : llvm::enumerate(values))
      bare.append(llvm::is_contained(seeded, position)
                      ? Unpacked(e, value).fields
                      : Values{value});
    return bare;
  };
  auto restoreFlags = [&](ValueRange bare) {
    Values values;
    for (auto [position, type] : llvm::enumerate(loop.getResultTypes())) {
      bool isSeeded = llvm::is_contained(seeded, position);
      size_t count = isSeeded ? cast<PartialType>(type).getFields().size() : 1;
      values.push_back(isSeeded ? e.emit<PartialMakeOp>(type, e.boolean(true),
                                                        bare.take_front(count))
                                : bare.front());
      bare = bare.drop_front(count);
    }
    return values;
  };

  Val begin = e.wrap(loop.getLowerBound()), end = e.wrap(loop.getUpperBound());
  Val step = e.wrap(loop.getStep());
  auto peeled = [&] {
    Values seeds = dropFlags(trip(begin, loop.getInitArgs()));
    return restoreFlags(
        e.loop(begin + step, end, step, seeds, [&](Val index, ValueRange bare) {
          return dropFlags(trip(index, restoreFlags(bare)));
        }));
  };
  loop->replaceAllUsesWith(e.ifElse(
      begin < end, peeled, [&] { return Values(loop.getInitArgs()); }));
  loop.erase();
}

namespace {
struct SelectPartials : sweep::impl::SweepSelectPartialsBase<SelectPartials> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (auto combine = dyn_cast<PartialCombineOp>(op)) {
        rewriteWithSelects(combine);
        ++numCombines;
      }
    });
    fold();
    getOperation()->walk([&](scf::ForOp loop) {
      SmallVector<unsigned> seeded = findSeeded(loop);
      if (seeded.empty() || loop.getUnsignedCmp())
        return;
      peelFirstTrip(loop, seeded);
      ++numLoops;
    });
    fold();
  }

  /// Removes the selects and branches on flags that are now constant.
  void fold() {
    RewritePatternSet patterns(&getContext());
    scf::IfOp::getCanonicalizationPatterns(patterns, &getContext());
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace
