//===- Limits.h - What the verifier refuses ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_LIMITS_H
#define SWEEP_DIALECT_LIMITS_H

namespace sweep {

constexpr int kMaxRank = 12;

/// The most inputs, outputs, or fields of a partial.
constexpr int kMaxTuple = 16;

/// The most bytes in all the fields of a partial.
constexpr int kMaxPartialBytes = 128;

/// Inputs, outputs, per-slice inits, and one for each `sweep.index` dimension.
constexpr int kMaxOperands = 3 * kMaxTuple + kMaxRank;

} // namespace sweep

#endif // SWEEP_DIALECT_LIMITS_H
