//===- HostCode.cpp - Bodies to LLVM IR -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "sweep/Support/Storage.h"
#include "sweep/Target/LowerToLLVM.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace sweep;

static void returnOnFailure(cf::AssertOp assertion) {
  Emitter e(assertion);
  Block *before = assertion->getBlock();
  Block *passed = before->splitBlock(assertion);
  Block *failed = e.createBlock(passed);
  Value message =
      emitConstantBytes(e, "sweep_message", assertion.getMsg().str() + '\0');
  emitExternalCall(e, "sweep_call_fail", {}, {getCall(e), message});
  e.emit<func::ReturnOp>();
  e.setInsertionPointToEnd(before);
  e.emit<cf::CondBranchOp>(assertion.getArg(), passed, failed);
  assertion.erase();
}

std::unique_ptr<llvm::Module>
sweep::translateBodies(ModuleOp module, llvm::LLVMContext &context) {
  if (failed(expandForLLVM(module, /*useLibm=*/true)))
    return nullptr;
  SmallVector<cf::AssertOp> assertions;
  module.walk([&](cf::AssertOp assertion) { assertions.push_back(assertion); });
  // Splitting a block moves what follows, so the last goes first.
  llvm::for_each(llvm::reverse(assertions), returnOnFailure);
  return convertToLLVM(module, context);
}
