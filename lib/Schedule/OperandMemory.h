//===- OperandMemory.h - Accesses to an operand's elements ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_OPERANDMEMORY_H
#define SWEEP_LIB_SCHEDULE_OPERANDMEMORY_H

#include "KernelBuilder.h"

namespace sweep {

constexpr int64_t kLineBytes = 64;

/// Parts of vectors move as integers, which no target needs to emulate.
mlir::Type getBitsType(mlir::Type element, int64_t lanes);
mlir::Value fromBits(Emitter &emitter, mlir::Value bits, mlir::Type type);

/// Offsets count elements from an operand's first. Lanes are in the order of
/// their addresses.
class OperandMemory {
public:
  explicit OperandMemory(KernelBuilder &k)
      : k(k), windows(k.fold.operands.size()) {}

  /// Sends later accesses to `buffer`, which stands for the operand's bytes
  /// from offset `origin` on. If `bypass` holds, stores instead go past both it
  /// and the cache.
  void redirect(int64_t operand, mlir::Value buffer, Val origin,
                Val bypass = {}) {
    windows[operand] = {buffer, origin, bypass};
  }

  mlir::Value load(int64_t operand, Val offset, int64_t lanes);
  void store(int64_t operand, Val offset, mlir::Value value, int64_t lanes);
  void prefetch(int64_t operand, Val offset, int64_t lanes, Val bytesAhead);

  mlir::Value getPointer(int64_t operand, Val offset);
  /// Ignores any redirection.
  mlir::Value getUnbuffered(int64_t operand, Val offset);

  /// Loads lanes `begin` to `end`. The others may hold anything.
  mlir::Value loadLanes(int64_t operand, Val offset, int64_t lanes, Val begin,
                        Val end);
  /// The operand must be redirected, since a forward op may write later lanes
  /// too.
  void storeLanes(int64_t operand, Val offset, mlir::Value vector, Val begin,
                  Val end);

private:
  struct Window {
    mlir::Value buffer;
    Val origin, bypass;
  };

  int64_t getAlignment(int64_t operand, int64_t lanes) const;

  KernelBuilder &k;
  llvm::SmallVector<Window> windows;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_OPERANDMEMORY_H
