//===- Views.h - Memrefs at an address --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LIBRARY_VIEWS_H
#define SWEEP_LIB_LIBRARY_VIEWS_H

#include "sweep/Support/Emitter.h"

#include "mlir/IR/BuiltinTypes.h"

namespace sweep {

/// Calls a `sweep_call_` function that takes and gives words.
Val callWithWords(Emitter &e, llvm::StringRef name, llvm::ArrayRef<Val> words);

/// Row-major strides, then the number of elements.
llvm::SmallVector<Val> getDenseStrides(Emitter &e, llvm::ArrayRef<Val> shape);

/// The memref whose first element is at `address`.
mlir::Value makeView(Emitter &e, mlir::MemRefType type, Val address,
                     llvm::ArrayRef<Val> shape, llvm::ArrayRef<Val> strides);

/// Replaces an op that gives a row-major memref. `place` takes the size in
/// bytes and gives the address.
void replaceWithView(mlir::Operation *op,
                     llvm::function_ref<Val(Emitter &, Val)> place);

} // namespace sweep

#endif // SWEEP_LIB_LIBRARY_VIEWS_H
