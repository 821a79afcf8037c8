//===- Operator.h - The user's regions, lane by lane ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_OPERATOR_H
#define SWEEP_LIB_SCHEDULE_OPERATOR_H

#include "KernelBuilder.h"

namespace sweep {

/// The partial's types, except that plain f16 and bf16 sums and products
/// accumulate in f32.
llvm::SmallVector<mlir::Type> getAccumulatorTypes(FoldOpInterface op);

/// Whether `op`'s regions can run on vectors, whatever their lanes hold.
bool isVectorizable(FoldOpInterface op);

/// `type` itself for one lane, else a vector of it.
mlir::Type getLaneType(mlir::Type type, int64_t lanes);
llvm::SmallVector<mlir::Type> getLaneTypes(mlir::TypeRange types,
                                           int64_t lanes);

/// Repeats a scalar over `lanes` lanes. Leaves a vector of lanes as it is.
mlir::Value splat(Emitter &emitter, mlir::Value value, int64_t lanes);

/// Converts the fields of `init` or `neutral` to the accumulator's types.
Values widenFields(KernelBuilder &k, mlir::ValueRange fields, int64_t lanes);

/// Each emits a copy of its region. `indices` has an entry for each dimension
/// that `map` asks for.
Values emitMap(KernelBuilder &k, mlir::ValueRange elements,
               llvm::ArrayRef<mlir::Value> indices, int64_t lanes);
Values emitCombine(KernelBuilder &k, mlir::ValueRange earlier,
                   mlir::ValueRange later, int64_t lanes);
Values emitFinalize(KernelBuilder &k, mlir::ValueRange fields, int64_t lanes);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_OPERATOR_H
