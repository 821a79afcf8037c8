//===- OperatorAnalysis.h - Facts about a region ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_OPERATORANALYSIS_H
#define SWEEP_DIALECT_OPERATORANALYSIS_H

#include "mlir/IR/Region.h"

namespace sweep {

/// Whether running `region` on arbitrary values could trap or be observed.
bool mayTrap(mlir::Region &region);

/// Whether any op in `region` rounds a floating-point result.
bool rounds(mlir::Region &region);

/// Whether swapping the two partials provably leaves `combine` unchanged.
bool provesCommutative(mlir::Region &combine);

} // namespace sweep

#endif // SWEEP_DIALECT_OPERATORANALYSIS_H
