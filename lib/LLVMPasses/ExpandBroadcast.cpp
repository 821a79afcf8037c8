//===- ExpandBroadcast.cpp - Invariant divisors become inverses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Divider.h"
#include "ShortLoops.h"
#include "sweep/LLVMPasses/Passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

#include <map>

using namespace llvm;
using namespace sweep::llvm_passes;

namespace {
struct Division {
  Instruction *inst;
  Divider::Kind kind;
};

class Expander {
public:
  Expander(Function &function, FunctionAnalysisManager &analyses)
      : function(function), analyses(analyses),
        loops(analyses.getResult<LoopAnalysis>(function)),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        remarks(
            analyses.getResult<OptimizationRemarkEmitterAnalysis>(function)) {}
  bool run();

private:
  Loop *decline(Instruction &division, StringRef reason);
  Loop *findScope(Instruction &division);
  Divider::Kind chooseKind(Instruction &division);
  void expand(Loop &scope, ArrayRef<Division> divisions);

  Function &function;
  FunctionAnalysisManager &analyses;
  LoopInfo &loops;
  DominatorTree &dominators;
  ScalarEvolution &evolution;
  OptimizationRemarkEmitter &remarks;
  bool changed = false;
};
} // namespace

/// The back end already multiplies for a constant divisor.
static bool dividesByVariable(const Instruction &inst) {
  return inst.isIntDivRem() && !isa<Constant>(inst.getOperand(1));
}

static bool isSigned(const Instruction &division) {
  return is_contained({Instruction::SDiv, Instruction::SRem},
                      division.getOpcode());
}

Loop *Expander::decline(Instruction &division, StringRef reason) {
  remarks.emit([&] {
    return OptimizationRemarkMissed(ExpandBroadcastPass::kName, "Declined",
                                    &division)
           << "a division stays, because " << ore::NV("Reason", reason);
  });
  return nullptr;
}

/// The outermost loop that leaves the divisor alone, if expanding pays there.
Loop *Expander::findScope(Instruction &division) {
  if (!is_contained({8, 16, 32, 64},
                    division.getType()->getScalarSizeInBits()) ||
      division.getType()->isVectorTy())
    return decline(division,
                   "it is not of one integer of 8, 16, 32 or 64 bits");
  if (function.hasOptSize())
    return decline(division, "its function is optimised for size");

  Loop *innermost = loops.getLoopFor(division.getParent()), *scope = nullptr;
  for (Loop *loop = innermost; loop && loop->getLoopPreheader();
       loop = loop->getParentLoop()) {
    if (!loop->makeLoopInvariant(division.getOperand(1), changed, nullptr,
                                 nullptr, &evolution))
      break;
    scope = loop;
  }
  if (!scope)
    return decline(division, innermost->getLoopPreheader()
                                 ? "its divisor changes in the loop"
                                 : "its loop has no preheader");
  if (unsigned most = evolution.getSmallConstantMaxTripCount(scope);
      scope == innermost && most != 0 && most <= kShortIterations)
    return decline(division, "its loop is too short");
  return scope;
}

Divider::Kind Expander::chooseKind(Instruction &division) {
  unsigned width = division.getType()->getIntegerBitWidth(), signedBits = 0,
           unsignedBits = 0;
  for (Value *operand : division.operands()) {
    const SCEV *range = evolution.getSCEV(operand);
    signedBits = std::max(signedBits,
                          evolution.getSignedRange(range).getMinSignedBits());
    unsignedBits = std::max(unsignedBits,
                            evolution.getUnsignedRange(range).getActiveBits());
  }
  // One more bit holds the quotient of the least number by -1.
  if (isSigned(division) && unsignedBits == width)
    return {.bits = signedBits < 32 ? std::min(width, 32u) : width,
            .isSigned = true,
            .isSmall = false};
  unsigned bits = unsignedBits <= 32 ? std::min(width, 32u) : width;
  return {.bits = bits, .isSigned = false, .isSmall = unsignedBits < bits};
}

/// Each division comes after those that dominate it.
void Expander::expand(Loop &scope, ArrayRef<Division> divisions) {
  struct Quotient {
    Value *operands[2];
    bool isSigned;
    Value *numerator, *result;
  };
  std::map<std::pair<Value *, Divider::Kind>, Divider> dividers;
  SmallVector<Quotient> quotients;
  for (auto [inst, kind] : divisions) {
    Value *numerator = inst->getOperand(0), *divisor = inst->getOperand(1);
    IRBuilder<> b(inst);
    const Quotient *known = find_if(quotients, [&](const Quotient &earlier) {
      return equal(earlier.operands, inst->operands()) &&
             earlier.isSigned == isSigned(*inst) &&
             dominators.dominates(earlier.result, inst);
    });
    if (known == quotients.end()) {
      const Divider &divider =
          dividers
              .try_emplace({divisor, kind},
                           scope.getLoopPreheader()->getTerminator(), divisor,
                           kind)
              .first->second;
      Value *defined = isGuaranteedNotToBeUndef(numerator)
                           ? numerator
                           : b.CreateFreeze(numerator);
      known =
          &quotients.emplace_back(Quotient{{numerator, divisor},
                                           isSigned(*inst),
                                           defined,
                                           divider.emitQuotient(b, defined)});
    }
    bool wantsQuotient =
        is_contained({Instruction::SDiv, Instruction::UDiv}, inst->getOpcode());
    inst->replaceAllUsesWith(
        wantsQuotient ? known->result
                      : b.CreateSub(known->numerator,
                                    b.CreateMul(known->result, divisor)));
    inst->eraseFromParent();
  }
  evolution.forgetTopmostLoop(&scope);
}

bool Expander::run() {
  for (Loop *loop : to_vector(loops))
    changed |= simplifyLoop(loop, &dominators, &loops, &evolution, nullptr,
                            nullptr, /*PreserveLCSSA=*/false);

  DenseMap<Loop *, SmallVector<Division>> byScope;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    if (!loops.getLoopFor(block))
      continue;
    for (Instruction *inst : to_vector(make_pointer_range(
             make_filter_range(*block, dividesByVariable)))) {
      Loop *scope = findScope(*inst);
      if (!scope)
        continue;
      Divider::Kind kind = chooseKind(*inst);
      byScope[scope].push_back({inst, kind});
      remarks.emit([&] {
        return OptimizationRemark(ExpandBroadcastPass::kName, "Expanded", inst)
               << "a division became a multiplication in "
               << ore::NV("Bits", kind.bits) << " bits";
      });
    }
  }

  // Outer loops go first, so that peeling copies none of their divisions.
  for (Loop *scope : loops.getLoopsInPreorder()) {
    if (!byScope.contains(scope))
      continue;
    divertShortRuns(*scope, analyses);
    expand(*scope, byScope[scope]);
  }
  return changed || !byScope.empty();
}

PreservedAnalyses ExpandBroadcastPass::run(Function &function,
                                           FunctionAnalysisManager &analyses) {
  auto hasDivision = [&](BasicBlock &block) {
    return any_of(block, dividesByVariable) &&
           analyses.getResult<LoopAnalysis>(function).getLoopFor(&block);
  };
  return any_of(function, hasDivision) && Expander(function, analyses).run()
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
