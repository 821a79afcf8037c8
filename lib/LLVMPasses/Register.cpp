//===- Register.cpp - Where the passes run --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/LLVMPasses/Passes.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace sweep::llvm_passes;

template <typename... Passes>
static void registerNames(PassBuilder &builder) {
  if (PassInstrumentationCallbacks *callbacks =
          builder.getPassInstrumentationCallbacks())
    (callbacks->addClassToPassName(Passes::name(), Passes::kName), ...);
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        ((name == "sweep" || name == Passes::kName ? passes.addPass(Passes())
                                                   : void()),
         ...);
        return name == "sweep" || ((name == Passes::kName) || ...);
      });
}

static bool wantsSpeed(OptimizationLevel level) {
  return level.getSpeedupLevel() >= 2 && !level.isOptimizingForSize();
}

void sweep::llvm_passes::registerPasses(PassBuilder &builder) {
  registerNames<WidenFlagsPass, SelectPartialsPass, ExpandBroadcastPass>(
      builder);

  // SROA destroys the proof that bytes are padding. It first runs at the start,
  // and again right after the inliner.
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level) {
        if (wantsSpeed(level))
          passes.addPass(createModuleToFunctionPassAdaptor(WidenFlagsPass()));
      });
  builder.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &passes, OptimizationLevel level) {
        if (wantsSpeed(level))
          passes.addPass(createCGSCCToFunctionPassAdaptor(WidenFlagsPass()));
      });
  // By now SROA has taken the slots that it can.
  builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (wantsSpeed(level))
          passes.addPass(SelectPartialsPass());
      });
  // By now inlining has shown which divisors are constant, and which invariant.
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (wantsSpeed(level))
          passes.addPass(ExpandBroadcastPass());
      });
}
