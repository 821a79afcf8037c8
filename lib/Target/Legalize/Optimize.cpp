//===- Optimize.cpp - The stock LLVM passes around legalisation -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"
#include "sweep/Target/CodeGen.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;

namespace sweep::legalize {

static void
runPasses(Module &module,
          function_ref<void(PassBuilder &, ModulePassManager &)> populate) {
  // Only the driver knows the device, so it gets to choose vector widths, and
  // no target's cost model is used here.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = false;
  sweep::runPasses(module, /*machine=*/nullptr, tuning, populate);
}

static void setAttributes(Function &function) {
  function.setConvergent();
  // A switch's lookup table would be a global in no valid address space.
  function.addFnAttr("no-jump-tables", "true");
  if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
    return;
  function.setLinkage(GlobalValue::InternalLinkage);
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

/// Returns whether `call` can now be erased.
static bool expandOrDrop(IntrinsicInst &call) {
  TargetTransformInfo generic(call.getDataLayout());
  if (auto *move = dyn_cast<MemMoveInst>(&call))
    return expandMemMoveAsLoop(move, generic);
  if (auto *copy = dyn_cast<MemCpyInst>(&call))
    expandMemCpyAsLoop(copy, generic);
  else if (auto *set = dyn_cast<MemSetInst>(&call))
    expandMemSetAsLoop(set);
  else
    // OpenCL's prefetch is an empty function in PoCL, so it would only cost.
    return call.getIntrinsicID() == Intrinsic::prefetch ||
           (call.isAssumeLikeIntrinsic() && call.use_empty());
  return true;
}

static void removeUntranslatable(Function &function) {
  for (Instruction *inst :
       to_vector(make_pointer_range(instructions(function))))
    if (auto *call = dyn_cast<IntrinsicInst>(inst); call && expandOrDrop(*call))
      call->eraseFromParent();
}

/// SPIR-V has no freeze, and drivers optimise with LLVM again. So the undefined
/// values that one may have stopped become zeros.
static void removeFreezes(Function &function) {
  if (none_of(instructions(function),
              [](Instruction &inst) { return isa<FreezeInst>(inst); }))
    return;
  for (Instruction &inst : instructions(function))
    for (Use &use : inst.operands())
      if (isa<UndefValue>(use))
        use.set(Constant::getNullValue(use->getType()));
  expandEach(function, [](Builder &, Instruction &inst) {
    return isa<FreezeInst>(inst) ? inst.getOperand(0) : nullptr;
  });
}

static void expandConstantExpressions(Module &module) {
  convertUsersOfConstantsToInstructions(
      SmallVector<Constant *>(make_pointer_range(module.globals())));
}

Error optimize(Module &module) {
  StripDebugInfo(module);
  for (Function &function : module)
    if (!function.isDeclaration())
      setAttributes(function);

  runPasses(module, [](PassBuilder &builder, ModulePassManager &passes) {
    passes = builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3);
    FunctionPassManager lowering;
    lowering.addPass(ScalarizeMaskedMemIntrinPass());
    lowering.addPass(LowerSwitchPass());
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(lowering)));
  });

  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.getCallingConv() != CallingConv::SPIR_KERNEL)
      return unsupported("function '" + function.getName() +
                         "', which cannot be inlined");
    EliminateUnreachableBlocks(function);
    removeUntranslatable(function);
    removeFreezes(function);
  }
  expandConstantExpressions(module);
  return Error::success();
}

void simplify(Module &module) {
  runPasses(module, [](PassBuilder &, ModulePassManager &passes) {
    FunctionPassManager cleanup;
    cleanup.addPass(InstSimplifyPass());
    cleanup.addPass(EarlyCSEPass());
    cleanup.addPass(ADCEPass());
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(cleanup)));
    passes.addPass(GlobalDCEPass());
  });
  expandConstantExpressions(module);
}

} // namespace sweep::legalize
