//===- CpuMath.h - Math that suits a CPU's vectors --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_CPUMATH_H
#define SWEEP_LIB_TARGET_CPUMATH_H

#include "mlir/IR/Operation.h"

namespace sweep {

/// Spells `arith.maximumf` and `arith.minimumf` as three x86 instructions,
/// where LLVM takes seven.
void expandExtrema(mlir::Operation *kernel);

/// Computes `math.exp` in line, except in f64: a call would spill the tile. It
/// needs a fused multiply-add.
void expandExp(mlir::Operation *kernel);

/// Calls glibc's vector math, which is within 4 ulp, in place of libm. Scalars
/// take the same route, so that equal inputs always give equal results.
void callVectorMath(mlir::Operation *kernel, int64_t vectorBytes);

} // namespace sweep

#endif // SWEEP_LIB_TARGET_CPUMATH_H
