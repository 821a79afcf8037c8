//===- Stage.h - A piece of memory in workgroup memory ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_STAGE_H
#define SWEEP_LIB_SCHEDULE_STAGE_H

#include "Operands.h"

namespace sweep {

/// Copies a contiguous piece of each staged operand by aligned vectors,
/// whatever its own alignment. Threads may then take its elements in any
/// pattern.
///
/// The whole workgroup must call each method together.
class Stage {
public:
  Stage(KernelBuilder &k, OperandMemory &memory);

  /// The workgroup memory that a kernel with this tile needs for its buffers.
  static int64_t getBytes(const Fold &fold, const plan::Tile &tile);

  /// Loads `rows` elements of each of `slices` slices from `first` on, and
  /// redirects the operands.
  void fill(const Cursor &first, Val slices, Val rows);
  /// Lets the next piece in, after writing this one's outputs if it has any.
  /// Ends the redirection.
  void release(bool hasOutputs);

private:
  struct Piece {
    int64_t operand;
    mlir::Value buffer;
    /// The aligned address that the buffer stands for, and the bytes in use.
    mlir::Value pointer;
    Val begin, end;
  };

  struct Split;
  Split split(const Piece &piece);
  void copyIn();
  void copyOut();

  KernelBuilder &k;
  OperandMemory &memory;
  llvm::SmallVector<Piece, 2> pieces;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_STAGE_H
