//===- SlotUses.h - Everything that touches a stack slot --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LLVMPASSES_SLOTUSES_H
#define SWEEP_LIB_LLVMPASSES_SLOTUSES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace sweep::llvm_passes {

/// Follows a slot's address through casts, constant offsets, phis and selects.
struct SlotUses {
  /// Larger slots are not partial results.
  static constexpr int64_t kMaxBytes = 256;

  explicit SlotUses(llvm::AllocaInst &slot);

  struct Access {
    /// The pointer operand of a load, a store, a memory intrinsic, or a call
    /// that only reads it.
    llvm::Use *use;
    int64_t offset, bytes;
    bool writes;

    llvm::Instruction *getUser() const {
      return llvm::cast<llvm::Instruction>(use->getUser());
    }
  };

  llvm::AllocaInst *slot;
  int64_t bytes = 0;
  /// Each value that may point into the slot, with each offset that it may
  /// have.
  llvm::SmallSetVector<std::pair<llvm::Value *, int64_t>, 8> pointers;
  llvm::SmallVector<Access> accesses;
  llvm::SmallVector<llvm::Instruction *, 2> lifetimes;
  bool isMerged = false;

  /// If not empty, why the lists are incomplete.
  llvm::StringRef obstacle;

private:
  llvm::StringRef follow(llvm::Use &use, int64_t offset);
  llvm::StringRef addPointer(llvm::Value *pointer, int64_t offset);
  llvm::StringRef addAccess(const Access &access);
};

/// The slots of the entry block.
llvm::SmallVector<llvm::AllocaInst *> findSlots(llvm::Function &function);

} // namespace sweep::llvm_passes

#endif // SWEEP_LIB_LLVMPASSES_SLOTUSES_H
