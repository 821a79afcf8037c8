//===- Prepare.h - Clearing the way for conversion --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_PREPARE_H
#define SWEEP_LIB_IMPORT_PREPARE_H

#include "mlir/IR/Operation.h"

namespace sweep::importer {

/// Turns each `linalg.softmax` into upstream's four generic ops.
void decomposeSoftmaxes(mlir::Operation *root);

/// TOSA's lowering copies an operand if a dynamic extent turns out to be 1.
/// This drops the copies that cannot change the extent, which block fusion.
void dropIdleBroadcasts(mlir::Operation *root);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_PREPARE_H
