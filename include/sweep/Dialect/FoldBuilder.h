//===- FoldBuilder.h - Building reduce and scan ops -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_FOLDBUILDER_H
#define SWEEP_DIALECT_FOLDBUILDER_H

#include "sweep/Dialect/Sweep.h"

#include <functional>

namespace sweep {

/// Emits a region's ops from its arguments, and gives what the region yields.
using BodyBuilder = std::function<llvm::SmallVector<mlir::Value>(
    mlir::OpBuilder &, mlir::Location, mlir::ValueRange)>;

/// The operands, clauses and regions of a fold, as docs/ops.md describes them.
/// Whatever is left empty is absent.
struct FoldParts {
  llvm::SmallVector<mlir::Value> inputs, outputs, init, neutral;
  llvm::SmallVector<mlir::AffineMap> indexingMaps;
  bool commutative = false;
  /// For a reduction only.
  bool serial = false;
  /// For a scan only.
  bool exclusive = false, reverse = false;
  BodyBuilder map, combine, finalize;
};

/// The partial's fields have the types that `map` gives, or else those of the
/// inputs' elements. The op has a result for each output that is a tensor.
ReduceOp buildReduce(mlir::OpBuilder &builder, mlir::Location loc,
                     const FoldParts &parts, llvm::ArrayRef<int64_t> dims);
ScanOp buildScan(mlir::OpBuilder &builder, mlir::Location loc,
                 const FoldParts &parts, int64_t dim);

/// A `combine` for a fold that never applies it, such as an elementwise map.
llvm::SmallVector<mlir::Value> keepLater(mlir::OpBuilder &, mlir::Location,
                                         mlir::ValueRange partials);

} // namespace sweep

#endif // SWEEP_DIALECT_FOLDBUILDER_H
