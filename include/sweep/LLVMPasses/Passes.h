//===- Passes.h - The rewrites for any LLVM IR ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/llvm-plugin.md says what each pass does. They need LLVM alone.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LLVMPASSES_PASSES_H
#define SWEEP_LLVMPASSES_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace sweep::llvm_passes {

struct SelectPartialsPass : llvm::PassInfoMixin<SelectPartialsPass> {
  static constexpr char kName[] = "sweep-select-partials";
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

struct WidenFlagsPass : llvm::PassInfoMixin<WidenFlagsPass> {
  static constexpr char kName[] = "sweep-widen-flags";
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

struct ExpandBroadcastPass : llvm::PassInfoMixin<ExpandBroadcastPass> {
  static constexpr char kName[] = "sweep-expand-broadcast";
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Teaches `builder` each pass's name and `sweep`, and adds them to its -O2 and
/// -O3 pipelines.
void registerPasses(llvm::PassBuilder &builder);

} // namespace sweep::llvm_passes

#endif // SWEEP_LLVMPASSES_PASSES_H
