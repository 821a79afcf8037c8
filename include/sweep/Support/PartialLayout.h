//===- PartialLayout.h - Where a partial's bytes go -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_PARTIALLAYOUT_H
#define SWEEP_SUPPORT_PARTIALLAYOUT_H

#include "mlir/IR/TypeRange.h"

namespace sweep {

/// The C struct of some fields and a one-byte flag.
struct PartialLayout {
  explicit PartialLayout(mlir::TypeRange fields);

  llvm::SmallVector<int64_t> offsets;
  /// Also the end of the last field.
  int64_t flagOffset = 0;
  int64_t alignment = 1;
  int64_t size;
};

} // namespace sweep

#endif // SWEEP_SUPPORT_PARTIALLAYOUT_H
