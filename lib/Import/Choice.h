//===- Choice.h - A body that only compares and chooses ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_CHOICE_H
#define SWEEP_LIB_IMPORT_CHOICE_H

#include "Operator.h"

namespace sweep::importer {

/// Updates in which each accumulator becomes itself or its own candidate, as
/// comparisons between the two of a pair decide. They are a binary operator on
/// tuples, with the accumulators on the left and the candidates on the right.
struct Choice {
  /// Gives what is in the way, if the group's updates are not of this form.
  std::optional<Obstacle> parse(const Step &step, const Group &group);

  Values emit(Emitter &b, mlir::ValueRange earlier,
              mlir::ValueRange later) const;

  Values accumulators, candidates, updates;
  /// Each comes after its operands.
  llvm::SmallVector<mlir::Operation *> ops;
  /// The fields of floats that are compared.
  llvm::SmallSetVector<unsigned, 2> keys;
};

/// What a NaN among the candidates does. With any but the first, the operator
/// is associative only without NaN.
enum class NanRule {
  Associative,
  /// It is passed over, and an accumulator that starts as NaN stays.
  Skipped,
  /// The same, but nothing is known of an accumulator that starts as NaN.
  SkippedAfterNumber,
  /// The key becomes NaN, the other fields stay, and nothing changes again.
  Stops,
  /// It is chosen, and so is whatever follows it.
  Restarts,
};

struct Proof {
  NanRule rule;
  bool commutes;
};

/// Tries `choice` on every way in which three tuples can compare.
std::optional<Proof> prove(const Choice &choice);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_CHOICE_H
