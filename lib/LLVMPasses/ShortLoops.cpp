//===- ShortLoops.cpp - Keeps a loop's set-up from short runs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ShortLoops.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace sweep::llvm_passes;

constexpr size_t kMaxPeeledInstructions = 150;

static bool suitsPeeling(Loop &loop) {
  size_t size = 0;
  for (BasicBlock *block : loop.blocks()) {
    size += block->size();
    if (any_of(*block, [](Instruction &inst) {
          return inst.getType()->isTokenTy() ||
                 (isa<CallBase>(inst) && cast<CallBase>(inst).isConvergent());
        }))
      return false;
  }
  return size <= kMaxPeeledInstructions && loop.isInnermost() &&
         loop.isSafeToClone() && canPeel(&loop);
}

/// Whether the latch would still go on after the short iterations. It is only a
/// guess, since counters may wrap. Null if it is unknown.
static Value *guessRunsLong(Loop &loop, ScalarEvolution &evolution) {
  ICmpInst *test = loop.getLatchCmpInst();
  if (!test || !test->getOperand(0)->getType()->isIntOrPtrTy())
    return nullptr;
  Instruction *before = loop.getLoopPreheader()->getTerminator();
  SCEVExpander expander(evolution, "sweep");
  SmallVector<const SCEV *, 2> sides;
  int64_t step = 0;
  for (auto [position, operand] : enumerate(test->operands())) {
    const SCEV *side = evolution.getSCEV(operand);
    if (auto *counter = dyn_cast<SCEVAddRecExpr>(side);
        counter && counter->getLoop() == &loop && counter->isAffine()) {
      const SCEV *stride = counter->getStepRecurrence(evolution);
      step = (evolution.isKnownNegative(stride) ? -1 : 1) *
             (position == 0 ? 1 : -1);
      side = counter->evaluateAtIteration(
          evolution.getConstant(stride->getType(), kShortIterations - 1),
          evolution);
    }
    if (!evolution.isLoopInvariant(side, &loop) ||
        !expander.isSafeToExpandAt(side, before))
      return nullptr;
    sides.push_back(side);
  }

  bool staysIfTrue =
      cast<BranchInst>(loop.getLoopLatch()->getTerminator())->getSuccessor(0) ==
      loop.getHeader();
  CmpInst::Predicate stays =
      staysIfTrue ? test->getPredicate() : test->getInversePredicate();
  // The counter may have passed its end.
  if (stays == CmpInst::ICMP_NE)
    stays = step > 0 ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT;
  Value *left = expander.expandCodeFor(sides[0], nullptr, before),
        *right = expander.expandCodeFor(sides[1], nullptr, before);
  IRBuilder<> b(before);
  return b.CreateFreeze(b.CreateICmp(stays, left, right));
}

void sweep::llvm_passes::divertShortRuns(Loop &loop,
                                         FunctionAnalysisManager &analyses) {
  Function &function = *loop.getHeader()->getParent();
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  if (!suitsPeeling(loop) ||
      evolution.getSmallConstantTripCount(&loop) > kShortIterations)
    return;

  formLCSSARecursively(*loop.getOutermostLoop(), dominators, &loops,
                       &evolution);
  WeakTrackingVH runsLong = guessRunsLong(loop, evolution);
  BasicBlock *entry = loop.getLoopPreheader();
  SplitEdge(entry, loop.getHeader(), &dominators, &loops);
  SmallVector<std::pair<WeakVH, WeakTrackingVH>> starts;
  for (PHINode &phi : loop.getHeader()->phis())
    starts.emplace_back(&phi,
                        phi.getIncomingValueForBlock(loop.getLoopPreheader()));

  ValueToValueMapTy copies;
  peelLoop(&loop, kShortIterations, /*PeelLast=*/false, &loops, &evolution,
           dominators, &analyses.getResult<AssumptionAnalysis>(function),
           /*PreserveLCSSA=*/true, copies);
  // Peeling drops a phi that it has made constant, and then the loop relies on
  // the peeled iterations.
  BasicBlock *joint = loop.getLoopPreheader(),
             *peeled = joint->getSinglePredecessor();
  if (!runsLong || !peeled || is_contained(make_first_range(starts), nullptr))
    return;

  for (auto &[handle, start] : starts) {
    auto *phi = cast<PHINode>(handle);
    PHINode *either = PHINode::Create(phi->getType(), 2, "", joint->begin());
    either->addIncoming(phi->getIncomingValueForBlock(joint), peeled);
    either->addIncoming(start, entry);
    phi->setIncomingValueForBlock(joint, either);
  }
  ReplaceInstWithInst(
      entry->getTerminator(),
      BranchInst::Create(joint, entry->getSingleSuccessor(), runsLong));
  dominators.insertEdge(entry, joint);
  evolution.forgetTopmostLoop(&loop);
  evolution.forgetBlockAndLoopDispositions();
}
