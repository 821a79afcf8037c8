//===- PartialMemory.h - Lowering stores and loads of partials --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_REWRITES_PARTIALMEMORY_H
#define SWEEP_LIB_REWRITES_PARTIALMEMORY_H

#include "sweep/Dialect/Sweep.h"

namespace sweep {

struct FlagPolicy {
  /// If not, the flag is stored as one byte and the padding is left unwritten.
  bool writePadding;
  unsigned workgroupFlagBits = 64;
};

/// Lowers every `sweep.partial.store` and `sweep.partial.load` under `root`.
void lowerPartialMemory(mlir::Operation *root, FlagPolicy policy);

} // namespace sweep

#endif // SWEEP_LIB_REWRITES_PARTIALMEMORY_H
