//===- Transposer.h - A slab in each lane -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_TRANSPOSER_H
#define SWEEP_LIB_SCHEDULE_TRANSPOSER_H

#include "Indexer.h"
#include "OutputStreams.h"

namespace sweep {

/// Gives each lane of a CPU's vectors a slab of its own: some rows of a few
/// columns. Each operand passes through a buffer that has a vector for each
/// element of a slab, so the operator never works across lanes.
class Transposer {
public:
  Transposer(KernelBuilder &k, OperandMemory &memory);

  /// Whether a reduction's outputs follow the lanes, and so need no buffer.
  Val reducesToVectors();

  /// Later calls concern `rows` rows, from `top` down.
  void enter(const Tile &top, Val rows);
  /// Copies the inputs to their buffers, on the first column.
  void fill();
  /// Copies the outputs from theirs, on the last.
  void drain(OutputStreams &streams);

  mlir::Value load(int64_t operand, const Tile &tile, size_t point);
  void store(int64_t operand, const Tile &tile, mlir::ValueRange values);

private:
  /// Offsets and strides in elements, with rows in the order of addresses.
  struct Layout {
    Val first, slab, row, column;
  };

  Layout getLayout(int64_t operand);
  Val isContiguous(const Layout &layout);
  mlir::Value getBuffered(int64_t operand, Val position);
  Val getPosition(const Tile &tile, size_t point);

  int64_t getPieceLength(int64_t operand);
  mlir::Value gather(int64_t operand, Val offset, Val stride, Val count);
  void prefetch(int64_t operand, const Tile &tile, size_t point);
  void forEachElement(const Layout &layout, Val firstRow,
                      llvm::function_ref<void(Val position, Val offset)> body);
  void fillOperand(int64_t operand);
  void drainOperand(int64_t operand, Val isStreamed);

  KernelBuilder &k;
  OperandMemory &memory;
  const int64_t lanes;
  const Val columns;
  llvm::SmallVector<mlir::Value> buffers;
  Tile top = {};
  Val rows, length;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_TRANSPOSER_H
