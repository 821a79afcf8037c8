//===- SplitCopies.h - Copies of slots, field by field ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LLVMPASSES_SPLITCOPIES_H
#define SWEEP_LIB_LLVMPASSES_SPLITCOPIES_H

#include "SlotUses.h"

namespace sweep::llvm_passes {

/// Replaces each memory intrinsic on `slots` by loads and stores. They have the
/// types that other accesses give those bytes, here or at a copy's other end.
void splitCopies(llvm::ArrayRef<SlotUses> slots);

} // namespace sweep::llvm_passes

#endif // SWEEP_LIB_LLVMPASSES_SPLITCOPIES_H
