//===- ErrorBound.h - How far a correct kernel may stray --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_REFERENCE_ERRORBOUND_H
#define SWEEP_LIB_REFERENCE_ERRORBOUND_H

#include "WideOperator.h"
#include "sweep/Dialect/Sweep.h"

namespace sweep::reference {

/// The magnitude of each of a widened partial's floating-point fields.
Tuple getMagnitudes(Builder &b, mlir::ValueRange fields);

/// Moves `outputs`, which `finalize` made of `fields`, by `slack` times their
/// error bound. `magnitudes` holds the largest that each floating-point field
/// reached in a fold of `count` elements.
Tuple addErrorBound(Builder &b, FoldOpInterface op, mlir::ValueRange outputs,
                    mlir::ValueRange fields, mlir::ValueRange magnitudes,
                    mlir::Value count, mlir::Value slack);

} // namespace sweep::reference

#endif // SWEEP_LIB_REFERENCE_ERRORBOUND_H
