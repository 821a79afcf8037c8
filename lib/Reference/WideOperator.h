//===- WideOperator.h - The user's regions, with f64 partials ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_REFERENCE_WIDEOPERATOR_H
#define SWEEP_LIB_REFERENCE_WIDEOPERATOR_H

#include "mlir/IR/Builders.h"

namespace sweep::reference {

using Builder = mlir::ImplicitLocOpBuilder;
using Tuple = llvm::SmallVector<mlir::Value>;

/// Changes the floats in `type` to f64.
mlir::Type widen(mlir::Type type);

/// Converts between floats, vectors of them, or complex numbers.
mlir::Value convert(Builder &b, mlir::Value value, mlir::Type type);
Tuple convertAll(Builder &b, mlir::ValueRange values, mlir::TypeRange types);

/// Emits `region` as written; an absent one passes its arguments on.
Tuple evaluate(Builder &b, mlir::Region &region, mlir::ValueRange arguments,
               mlir::ValueRange coordinates = {});

/// Emits `region` with its arithmetic in f64, on widened arguments.
Tuple evaluateWide(Builder &b, mlir::Region &region,
                   mlir::ValueRange arguments);

/// An scf.if of tuples.
Tuple choose(Builder &b, mlir::Value condition,
             llvm::function_ref<Tuple()> ifTrue,
             llvm::function_ref<Tuple()> ifFalse);

} // namespace sweep::reference

#endif // SWEEP_LIB_REFERENCE_WIDEOPERATOR_H
