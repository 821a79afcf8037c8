//===- Scalars.h - Scalars that come out of tensors -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tensor may be on a device, where the host cannot read it. So a fold reads a
// tensor of rank 0 itself, and repeats the host's arithmetic on its element.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_SCALARS_H
#define SWEEP_LIB_IMPORT_SCALARS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"

namespace sweep::importer {

/// Whether `op` extracts the element of a tensor of rank 0.
bool extractsScalar(mlir::Operation *op);

/// Those extractions that `values` come from, and the scalar ops on the way,
/// each after its operands.
llvm::SetVector<mlir::Operation *> traceToTensors(mlir::ValueRange values);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_SCALARS_H
