//===- Operands.h - Loading and storing tiles -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_OPERANDS_H
#define SWEEP_LIB_SCHEDULE_OPERANDS_H

#include "Indexer.h"
#include "OperandMemory.h"
#include "Pack.h"
#include "Transposer.h"

namespace sweep {

/// Reads and writes an op's operands, through its `map` and `finalize`.
class Operands : public Indexer {
public:
  explicit Operands(KernelBuilder &k);

  OperandMemory memory;
  /// In the Packed kernel.
  std::optional<Pack> pack;
  /// In the Transposed kernel.
  std::optional<Transposer> transposer;

  /// Issues all the tile's loads, then applies `map`.
  Partials load(const Tile &tile);

  /// `init` for the slices at the tile's one point; unset if there is none.
  Partial loadInit(const Tile &tile);

  /// Applies `finalize` and stores the outputs.
  void store(const Tile &tile, llvm::ArrayRef<Partial> results);

  /// If `condition` holds, later loads prefetch each operand by so many
  /// elements.
  void aimPrefetch(Val condition, Emitter::Branch getDistances);

private:
  Val getLead(int64_t operand);
  Val getLowest(Val offset, int64_t lanes) const;
  std::pair<Val, Val> getLaneRange(const Tile &tile);
  mlir::Value orient(mlir::Value vector, int64_t lanes);
  Pack::Box getBox(const Tile &tile);
  Pack::Box getPackStrides(int64_t operand);
  void prefetchStream(int64_t operand, Val offset, int64_t lanes, size_t point);
  Values loadOperand(int64_t operand, const Tile &tile);
  mlir::Value loadPacked(int64_t operand, const Tile &tile, size_t point);

  Values getIndices(int64_t operand, const Tile &tile);
  void storeOperand(int64_t operand, const Tile &tile, mlir::ValueRange values);
  void storePacked(int64_t operand, const Tile &tile, mlir::ValueRange values);

  /// How many bytes ahead each operand is prefetched, if not as the plan says.
  Values leads;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_OPERANDS_H
