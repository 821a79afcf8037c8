//===- Schedule.h - From folds to kernels -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SCHEDULE_SCHEDULE_H
#define SWEEP_SCHEDULE_SCHEDULE_H

#include "sweep/Target/Description.h"

#include "mlir/IR/BuiltinOps.h"

namespace sweep {

/// The `memref.global` of control words that scheduled code counts in.
constexpr llvm::StringLiteral kControlSymbol = "sweep_control";

/// Prints the plan of each reduce and scan on memrefs.
mlir::LogicalResult printPlans(mlir::ModuleOp module,
                               const Capabilities &capabilities,
                               llvm::raw_ostream &os);

} // namespace sweep

#endif // SWEEP_SCHEDULE_SCHEDULE_H
