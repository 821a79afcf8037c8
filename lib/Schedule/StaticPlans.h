//===- StaticPlans.h - Planning at compile time -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_STATICPLANS_H
#define SWEEP_LIB_SCHEDULE_STATICPLANS_H

#include "Fold.h"

namespace sweep {

/// Only a call knows its pointers' alignment, so a static op has two plans.
struct StaticPlans {
  StaticPlans(const Fold &fold, const plan::Problem &problem);

  plan::Plan preferred = {}, fallback = {};
  /// `preferred` holds if these operands' anchors are aligned to 16 bytes.
  llvm::SmallVector<const Fold::Operand *> mustAlign;
};

/// Reports an op that no plan can serve.
mlir::LogicalResult verifySchedulable(FoldOpInterface op);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_STATICPLANS_H
