//===- DimOps.h - Checking tensor.dim and memref.dim ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_DIMOPS_H
#define SWEEP_SUPPORT_DIMOPS_H

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

namespace sweep {

/// Upstream's verifier lets a dimension that does not exist pass, and its
/// canonicalizer then reads out of bounds.
inline mlir::LogicalResult verifyDimOps(mlir::Operation *root) {
  auto check = [](mlir::ShapedDimOpInterface op) -> mlir::WalkResult {
    auto type = llvm::cast<mlir::ShapedType>(op.getShapedValue().getType());
    std::optional<int64_t> dim = mlir::getConstantIntValue(op.getDimension());
    if (!dim || !type.hasRank() || (*dim >= 0 && *dim < type.getRank()))
      return mlir::success();
    return op.emitOpError() << "dimension " << *dim
                            << " is out of range for rank " << type.getRank();
  };
  return mlir::failure(root->walk(check).wasInterrupted());
}

} // namespace sweep

#endif // SWEEP_SUPPORT_DIMOPS_H
