//===- SlotWalker.h - One slot of a strip on a CPU --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_SLOTWALKER_H
#define SWEEP_LIB_SCHEDULE_SLOTWALKER_H

#include "Operands.h"
#include "OutputStreams.h"

namespace sweep {

/// Takes a slot down some rows. A slot is what one partial serves: a vector of
/// columns, a packed vector, one column of transposed slabs, or one row.
class SlotWalker {
public:
  SlotWalker(KernelBuilder &k, Operands &operands, OutputStreams &streams);

  /// Whether a slot is one row, with vectors along it.
  const bool hasRows;
  const Combiner combine;
  /// A slot's kept and folded elements, and the slices in each kept one.
  const Val width, height, columns;

  /// The slots in a strip of `length` kept elements, and one of them.
  Val countSlots(Val length) const;
  Tile getSlot(const Cursor &strip, Val length, Val slot);

  /// `count` vectors, from `row` rows below the one in `top`.
  Tile getTile(const Tile &top, Val row, int64_t count);

  /// Each scans if `prefix` has a base, and gives the new `local`.
  Partial takeTile(const Tile &tile, Prefix prefix);
  Partial walkRun(const Tile &top, Val rows, const Prefix &prefix);

  /// Ends a fold. One of packed vectors that commutes has left their rows
  /// apart.
  Partial mergeRows(const Partial &total) const;

  /// Applies `init` to each slot's total, and stores it.
  void storeReduced(const Cursor &strip, Val length,
                    llvm::function_ref<Partial(Val slot)> getTotal);

private:
  Partial walkVectors(const Tile &top, Val rows, Prefix prefix);

  KernelBuilder &k;
  Operands &operands;
  OutputStreams &streams;
  const std::optional<Pack> &pack;
  std::optional<Transposer> &transposer;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_SLOTWALKER_H
