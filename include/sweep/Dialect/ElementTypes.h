//===- ElementTypes.h - Element types and their size ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_ELEMENTTYPES_H
#define SWEEP_DIALECT_ELEMENTTYPES_H

#include "mlir/IR/TypeRange.h"

namespace sweep {

/// Whether an array element or a partial's field may have this type.
bool isElementType(mlir::Type type);

/// Lists the types that `isElementType` accepts, for messages.
extern const char *const kElementTypes;

/// Whether a partial may have these fields.
bool fitsPartial(mlir::TypeRange fields);

/// The type that holds `type` in memory: integers and `index` become a
/// power-of-two number of bytes, lane by lane in a vector.
mlir::Type getStorageType(mlir::Type type);

int64_t getStorageBytes(mlir::Type type);

/// The alignment that an element's address must have.
int64_t getStorageAlignment(mlir::Type type);

} // namespace sweep

#endif // SWEEP_DIALECT_ELEMENTTYPES_H
