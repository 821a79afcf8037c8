//===- Chain.h - Several folds in one CPU kernel ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup takes a few rows through every op before it moves on, so only the
// first op waits for memory.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_CHAIN_H
#define SWEEP_LIB_SCHEDULE_CHAIN_H

#include "KernelBuilder.h"

namespace sweep {

/// The folds under `root`, in order. Neighbours that `sweep-chain` has marked
/// stay together if the target can chain them.
llvm::SmallVector<llvm::SmallVector<FoldOpInterface>>
collectChains(mlir::Operation *root, const Capabilities &capabilities);

/// Whether each has the kernel that a chain would run.
bool haveChainKernels(llvm::ArrayRef<const Fold *> folds);

bool areStatic(llvm::ArrayRef<const Fold *> folds);

/// Empty unless all are static, and their layouts suit a chain.
std::vector<plan::Plan> planStaticChain(llvm::ArrayRef<const Fold *> folds);

/// Emits the kernel and its launch, given plans that `sweep_plan_chain` took.
void launchChain(
    Emitter &host, mlir::gpu::GPUModuleOp module, const llvm::Twine &name,
    llvm::ArrayRef<const Fold *> folds,
    llvm::function_ref<mlir::Value(size_t link, size_t byteOffset)> readPlan);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_CHAIN_H
