//===- Step.h - A linalg body, seen as one step of a fold -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_STEP_H
#define SWEEP_LIB_IMPORT_STEP_H

#include "sweep/Support/Emitter.h"

#include "llvm/ADT/SetVector.h"

namespace sweep::importer {

/// Some accumulators, by their numbers.
using Group = llvm::SmallVector<unsigned>;

/// A body takes elements, then accumulators, and yields the accumulators' next
/// values. What does not depend on an accumulator can go in `map`.
class Step {
public:
  explicit Step(mlir::Block &body);

  mlir::Block &body;
  const mlir::ValueRange updates, accumulators;

  /// Whether it depends on an accumulator.
  bool isCarried(mlir::Value value) const { return getSources(value) != 0; }
  bool isCarried(mlir::Operation &op) const { return sources.lookup(&op) != 0; }

  /// The smallest groups whose updates read no accumulator of another.
  llvm::SmallVector<Group> getGroups() const;

  /// The carried ops that `update` needs, each after its operands.
  llvm::SetVector<mlir::Operation *> getCarriedOps(mlir::Value update) const;

private:
  /// A bit for each accumulator that `value` depends on.
  uint32_t getSources(mlir::Value value) const;

  llvm::DenseMap<mlir::Operation *, uint32_t> sources;
};

/// The values that `op` or anything in it takes from outside it.
llvm::SetVector<mlir::Value> getUsedValues(mlir::Operation &op);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_STEP_H
