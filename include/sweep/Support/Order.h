//===- Order.h - Whether definitions precede their uses ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_ORDER_H
#define SWEEP_SUPPORT_ORDER_H

#include "mlir/IR/Dominance.h"

namespace sweep {

/// False in a graph region or an unreachable block. A value may define itself
/// there, so following definitions from `op` might never end.
inline bool isInOrderedCode(mlir::Operation *op,
                            mlir::DominanceInfo &dominance) {
  for (; op->getBlock() && !op->hasTrait<mlir::OpTrait::IsIsolatedFromAbove>();
       op = op->getParentOp())
    if (!dominance.hasSSADominance(op->getBlock()) ||
        !dominance.isReachableFromEntry(op->getBlock()))
      return false;
  return true;
}

} // namespace sweep

#endif // SWEEP_SUPPORT_ORDER_H
