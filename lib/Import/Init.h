//===- Init.h - A reduction's `outs`, as the fold's `init` ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_INIT_H
#define SWEEP_LIB_IMPORT_INIT_H

#include "Operator.h"
#include "Source.h"

namespace sweep::importer {

class Init {
public:
  explicit Init(mlir::linalg::LinalgOp op);

  /// For each output, the one scalar that fills it, or null.
  llvm::ArrayRef<mlir::Value> getScalars() const { return scalars; }

  /// The fields that `own` starts from.
  Values emit(Emitter &host, const Operator &own);

  /// Frees the copies, and erases the fills that nothing else reads. The linalg
  /// op must be gone.
  void finish(FoldOpInterface fold);

private:
  bool servesAsIs(mlir::OpOperand &output);
  Values
  emitArrays(Emitter &host, const Group &group, mlir::TypeRange types,
             llvm::function_ref<Values(Emitter &, mlir::ValueRange)> convert);

  mlir::linalg::LinalgOp op;
  Values scalars, buffers;
  llvm::SmallSetVector<mlir::Operation *, 2> fills;
};

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_INIT_H
