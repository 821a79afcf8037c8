//===- Pack.h - Several short slices in one vector --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_PACK_H
#define SWEEP_LIB_SCHEDULE_PACK_H

#include "Combiner.h"

namespace sweep {

/// A vector whose lanes are a box of slabs, rows and columns, in row-major
/// order. Rows are folded. The box's size is known only at run time, and any
/// lanes after it may hold anything. All partials here are set.
class Pack {
public:
  explicit Pack(KernelBuilder &k);

  /// An i32 for each dimension.
  struct Box {
    Val slabs, rows, columns;
  };
  const Box size;

  /// Each lane's coordinates times `strides`.
  Val getOffsets(Box strides) const;

  /// Holds in the lanes of the first `rows` rows.
  Val getRowMask(Val rows) const { return row < rows; }

  /// Lane i of the result is lane `indices[i]` of `vector`.
  mlir::Value permute(mlir::Value vector, Val indices) const;
  /// Gives each slab's last row, one after another.
  mlir::Value gatherLastRows(mlir::Value vector) const;
  mlir::Value flipRows(mlir::Value vector, Val rows) const;

  /// Gives each row the fold of it and the rows before it.
  Partials scanRows(llvm::ArrayRef<Partial> vectors) const;
  /// Gives every row the fold of the first `rows` rows of consecutive vectors.
  Partial fold(llvm::ArrayRef<Partial> vectors, Val rows) const;
  /// The outputs of a scan that meets these scanned rows after `prefix`.
  Partial continueFrom(const Prefix &prefix, const Partial &scanned) const;
  /// As Combiner::scan, down the rows. All rows of `prefix` are equal, before
  /// and after.
  Partials scan(Prefix &prefix, llvm::ArrayRef<Partial> vectors,
                Val rows) const;

private:
  Partial shift(const Partial &vector, Val::Operand rows) const;
  Partial spreadRow(const Partial &vector, Val source) const;

  KernelBuilder &k;
  Combiner combine;
  /// Each lane's number and coordinates.
  Val lane, slab, row, column;
  /// The lane's number over the columns, which counts rows through all slabs.
  Val line;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_PACK_H
