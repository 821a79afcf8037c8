//===- RowWalker.h - Vectors along a row on a CPU ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_ROWWALKER_H
#define SWEEP_LIB_SCHEDULE_ROWWALKER_H

#include "Operands.h"

namespace sweep {

/// Takes a run of a row as whole tiles, then whole vectors, then part of one.
class RowWalker {
public:
  RowWalker(KernelBuilder &k, Operands &operands)
      : k(k), operands(operands), lanes(k.tile.lanes), combine(k, 1),
        combineLanes(k, lanes) {}

  struct Run {
    Cursor start;
    Val length;
  };
  /// Step `base + delta` of the folded axis.
  Run getRun(const Cursor &row, Val base, Val delta);

  /// Each gives the new `local` of its prefix.
  Partial fold(const Run &run, const Prefix &prefix);
  Partial scan(const Run &run, const Prefix &prefix);

  /// For an operator that commutes: keeps the lanes apart, until `mergeLanes`.
  Partial foldByLane(const Run &run, const Prefix &prefix);
  Partial mergeLanes(const Partial &byLane);

private:
  using Step = llvm::function_ref<Partial(const Tile &, Prefix)>;
  Partial walk(const Run &run, const Combiner &with, Prefix prefix, Step step);

  KernelBuilder &k;
  Operands &operands;
  const int64_t lanes;
  Combiner combine, combineLanes;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_ROWWALKER_H
