//===- Sweep.h - The Sweep dialect ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_SWEEP_H
#define SWEEP_DIALECT_SWEEP_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "sweep/Dialect/FoldOpInterface.h.inc"
#include "sweep/Dialect/SweepOpsDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "sweep/Dialect/SweepOpsTypes.h.inc"

#define GET_OP_CLASSES
#include "sweep/Dialect/SweepOps.h.inc"

namespace sweep {

/// Neighbouring folds with one value of this attribute may take turns on each
/// row. `sweep-chain` sets it.
constexpr llvm::StringLiteral kChainAttr = "sweep.chain";

/// Whether each result is the constant 0, or a dimension that no other is.
bool isFoldIndexingMap(mlir::AffineMap map);

/// Lets one-shot bufferization handle `sweep.reduce` and `sweep.scan`.
void registerBufferizationModels(mlir::DialectRegistry &registry);

} // namespace sweep

#endif // SWEEP_DIALECT_SWEEP_H
