//===- Reference.h - The serial reference -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_REFERENCE_REFERENCE_H
#define SWEEP_REFERENCE_REFERENCE_H

#include "sweep/Dialect/Sweep.h"

namespace sweep {

/// Replaces an op on memrefs by serial loops. If `slack` is given it is an f64:
/// 0 asks for the expected outputs, and 1 or -1 for outputs that are off by the
/// error bound in that direction.
void lowerToLoops(FoldOpInterface op, mlir::Value slack = {});

/// Whether a correct kernel's outputs may differ from the expected ones.
bool hasErrorBound(FoldOpInterface op);

} // namespace sweep

#endif // SWEEP_REFERENCE_REFERENCE_H
