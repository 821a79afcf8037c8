//===- WidenFlags.cpp - Writing a partial's padding -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PartialMemory.h"
#include "sweep/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPWIDENFLAGS
#include "sweep/Passes.h.inc"
} // namespace sweep

namespace {
struct WidenFlags : sweep::impl::SweepWidenFlagsBase<WidenFlags> {
  using SweepWidenFlagsBase::SweepWidenFlagsBase;

  void runOnOperation() override {
    unsigned bits = workgroupFlagBits;
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, bits)) {
      mlir::emitError(getOperation()->getLoc())
          << "workgroup-flag-bits is " << bits << "; expected 8, 16, 32 or 64";
      return signalPassFailure();
    }
    sweep::lowerPartialMemory(
        getOperation(), {.writePadding = true, .workgroupFlagBits = bits});
  }
};
} // namespace
