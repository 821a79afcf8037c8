//===- Source.h - A linalg op, in the terms of a fold -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_SOURCE_H
#define SWEEP_LIB_IMPORT_SOURCE_H

#include "Step.h"
#include "sweep/Dialect/FoldBuilder.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace sweep::importer {

/// Why no fold can state `op`. Empty if one can.
std::string findUnsupported(mlir::linalg::LinalgOp op);

/// The dimensions that the outputs do not index. Iterator types are only hints:
/// linalg's loops run in order, whatever those say.
llvm::SmallVector<int64_t> getFoldedDims(mlir::linalg::LinalgOp op);

/// Leaves only scalar ops in a supported op's body.
void hoistExtractions(mlir::linalg::LinalgOp op);

struct Conversion {
  /// Null if the op is as it was.
  FoldOpInterface fold;
  /// Why, unless an error has been reported.
  std::string unsupported;
};

/// What converting a reduction and an elementwise op have in common.
class Source {
public:
  /// Its outputs are set, and it reads `op`'s inputs.
  explicit Source(mlir::linalg::LinalgOp op);

  /// Has the fold read `operand`, unless it is a scalar.
  void read(mlir::OpOperand &operand);

  /// Copies the body's ops for which `wanted` holds into a `map` region.
  mlir::IRMapping emitMap(Emitter &b, mlir::ValueRange elements,
                          llvm::function_ref<bool(mlir::Operation &)> wanted);

  Conversion replaceWith(FoldOpInterface fold);

  mlir::linalg::LinalgOp op;
  Emitter host;
  FoldParts parts;

private:
  void addInput(mlir::Value array, mlir::AffineMap map, mlir::Value element);

  /// The ops outside the body by which it gets scalars from tensors.
  llvm::SetVector<mlir::Operation *> scalarOps;
  /// What stands for each of the fold's inputs in the body.
  Values arguments;
};

/// Adapts a callback that takes an Emitter.
BodyBuilder makeBody(std::function<Values(Emitter &, mlir::ValueRange)> emit);

Conversion convertElementwise(mlir::linalg::LinalgOp op);
Conversion convertReduction(mlir::linalg::LinalgOp op, bool strict);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_SOURCE_H
