//===- LowerToLLVM.h - Upstream dialects to LLVM IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_LOWERTOLLVM_H
#define SWEEP_TARGET_LOWERTOLLVM_H

#include "mlir/IR/PatternMatch.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace sweep {

/// Expands structured control flow, and ops that have no direct lowering.
mlir::LogicalResult expandForLLVM(mlir::Operation *module, bool useLibm);

/// Then converts the rest. An op that has no lowering gets a diagnostic.
std::unique_ptr<llvm::Module>
convertToLLVM(mlir::Operation *module, llvm::LLVMContext &context,
              llvm::function_ref<void(const mlir::LLVMTypeConverter &,
                                      mlir::RewritePatternSet &)>
                  addPatterns = nullptr);

} // namespace sweep

#endif // SWEEP_TARGET_LOWERTOLLVM_H
