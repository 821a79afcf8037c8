//===- Operator.h - Accumulators restated as a fold's fields ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_IMPORT_OPERATOR_H
#define SWEEP_LIB_IMPORT_OPERATOR_H

#include "Step.h"

#include "mlir/IR/IRMapping.h"

namespace sweep::importer {

/// Folding the elements' fields into `start`'s, and applying `finish`, gives
/// what the body leaves in a group of accumulators.
class Operator {
public:
  virtual ~Operator() = default;

  Group group;
  llvm::SmallVector<mlir::Type> fields;
  bool commutes = false;
  /// Otherwise `start` does not look at its arguments, which may be arrays.
  bool convertsStart = false;

  /// The fields of one element. `copies` has all that is not carried.
  virtual Values lift(Emitter &b, const mlir::IRMapping &copies) const = 0;
  virtual Values combine(Emitter &b, mlir::ValueRange earlier,
                         mlir::ValueRange later) const = 0;
  virtual Values start(Emitter &b, mlir::ValueRange accumulators) const = 0;
  virtual Values finish(Emitter &b, mlir::ValueRange partial) const = 0;
};

/// Why a group is not known to be associative.
struct Obstacle {
  mlir::Location loc;
  std::string reason;
};

/// An operator, or what is in its way.
struct Match {
  template <typename T>
  Match(std::unique_ptr<T> found) : found(std::move(found)) {}
  Match(mlir::Location loc, const llvm::Twine &reason)
      : obstacle({loc, reason.str()}) {}

  std::unique_ptr<Operator> found;
  std::optional<Obstacle> obstacle;
};

/// One accumulator that takes in terms by one associative op, as in a sum.
Match matchArithmetic(const Step &step, unsigned accumulator);

/// Accumulators that compare themselves with candidates and choose, as in an
/// argmax. `starts` has each one's initial value, if that is one scalar.
Match matchSelection(const Step &step, const Group &group,
                     llvm::ArrayRef<mlir::Value> starts);

/// The whole body as it stands, for a `serial` reduction.
std::unique_ptr<Operator> makeSerial(const Step &step);

} // namespace sweep::importer

#endif // SWEEP_LIB_IMPORT_OPERATOR_H
