//===- Combiner.h - The thread layer: serial folds --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_COMBINER_H
#define SWEEP_LIB_SCHEDULE_COMBINER_H

#include "KernelBuilder.h"

namespace sweep {

/// A partial result. It is unset if it has no fields, set if it has no flag,
/// and otherwise either, as the flag says at run time.
struct Partial {
  Values fields;
  mlir::Value flag;

  bool isUnset() const { return fields.empty(); }
  bool isSet() const { return !isUnset() && !flag; }

  /// Applies `change` to each field, and keeps the flag.
  Partial transform(llvm::function_ref<mlir::Value(mlir::Value)> change) const {
    return {llvm::map_to_vector(fields, change), flag};
  }
};

using Partials = llvm::SmallVector<Partial, 4>;

/// The fold of everything before some point, as `base` then `local`. An
/// operator that rounds starts a new `local` for each block, so that no
/// accumulator runs long. Reductions have no use for `base`.
struct Prefix {
  std::optional<Partial> base;
  Partial local;
};

/// Combines partials of `lanes` independent lanes. Earlier ones always go left,
/// and the operator is never observably applied to an unset one.
class Combiner {
public:
  Combiner(KernelBuilder &k, int64_t lanes);

  const int64_t lanes;

  Partial operator()(const Partial &earlier, const Partial &later) const;

  /// Folds as a balanced tree.
  Partial fold(llvm::ArrayRef<Partial> items) const;

  /// Gives each item's output, and folds the items into `prefix.local`.
  Partials scan(Prefix &prefix, llvm::ArrayRef<Partial> items) const;

  /// `partial`, but unset unless `condition` holds.
  Partial when(Val condition, const Partial &partial) const;

  /// The fields, or the neutral element in place of an unset partial.
  Values getFields(const Partial &partial) const;

  Partial branch(Val condition, llvm::function_ref<Partial()> ifTrue,
                 llvm::function_ref<Partial()> ifFalse) const;

  Partials branchEach(Val condition, llvm::function_ref<Partials()> ifTrue,
                      llvm::function_ref<Partials()> ifFalse) const;

  /// Where a scan starts that continues from `carry`.
  Prefix startScan(const Partial &carry) const;
  Partial getTotal(const Prefix &prefix) const;

  /// A step folds more items into its prefix, and gives the new `local`.
  using Step = llvm::function_ref<Partial(Val, Prefix)>;
  /// Runs a step for each index. `repeat` suits at most kBlockSteps of them.
  Partial repeat(Val begin, Val end, Val::Operand stride, const Prefix &prefix,
                 Step step) const;
  Partial walk(Val begin, Val end, Val stride, const Prefix &prefix,
               Step step) const;

  void store(PartialArray array, Val index, const Partial &partial) const;
  Partial load(PartialArray array, Val index) const;

private:
  mlir::Value pack(const Partial &partial) const;
  Partial unpack(mlir::Value packed) const;
  /// The SSA values that carry a partial through control flow.
  Values toCarried(const Partial &partial, bool alwaysSet) const;
  Partial fromCarried(mlir::ValueRange carried, bool alwaysSet) const;

  KernelBuilder &k;
  PartialType type;
  bool hasNeutral, rounds;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_COMBINER_H
