//===- PartialLayout.cpp - Where a partial's bytes go ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/PartialLayout.h"

#include "sweep/Dialect/ElementTypes.h"

#include "llvm/Support/MathExtras.h"

sweep::PartialLayout::PartialLayout(mlir::TypeRange fields) {
  for (mlir::Type field : fields) {
    offsets.push_back(llvm::alignTo(flagOffset, getStorageAlignment(field)));
    flagOffset = offsets.back() + getStorageBytes(field);
    alignment = std::max(alignment, getStorageAlignment(field));
  }
  size = llvm::alignTo(flagOffset + 1, alignment);
}
