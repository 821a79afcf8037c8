//===- Passes.h - Sweep's passes --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PASSES_H
#define SWEEP_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sweep {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "sweep/Passes.h.inc"

} // namespace sweep

#endif // SWEEP_PASSES_H
