//===- OperatorAnalysis.h - Facts about a region ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_OPERATORANALYSIS_H
#define SWEEP_DIALECT_OPERATORANALYSIS_H

#include "sweep/Dialect/Sweep.h"

namespace sweep {

/// Whether a fold's region may hold `op`, leaving aside what `op` holds.
bool isScalarOp(mlir::Operation *op);

/// Whether running `region` on arbitrary values could trap or be observed.
bool mayTrap(mlir::Region &region);

/// Whether any op in `region` rounds a floating-point result.
bool rounds(mlir::Region &region);

/// Whether `op` may reorder its partials: it says so, or swapping the two
/// provably leaves `combine` unchanged.
bool isCommutative(FoldOpInterface op);

} // namespace sweep

#endif // SWEEP_DIALECT_OPERATORANALYSIS_H
