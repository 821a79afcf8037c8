//===- Storage.h - Values in memory -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_STORAGE_H
#define SWEEP_SUPPORT_STORAGE_H

#include "sweep/Support/Emitter.h"

namespace sweep {

/// Converts between a value and its `getStorageType`. Integers sign-extend,
/// except that i1 is 0 or 1.
mlir::Value toStorage(Emitter &emitter, mlir::Value value);
mlir::Value fromStorage(Emitter &emitter, mlir::Value stored, mlir::Type type);

struct Access {
  int64_t alignment;
  /// Nothing writes this memory while the kernel runs.
  bool invariant = false;
  bool nontemporal = false;
};

/// Loads and stores any element type, or a vector of one.
mlir::Value loadValue(Emitter &emitter, mlir::Value pointer, mlir::Type type,
                      Access access);
void storeValue(Emitter &emitter, mlir::Value pointer, mlir::Value value,
                Access access);

/// Splits a value into integers of `bits` bits, and joins them again.
Values splitIntoWords(Emitter &emitter, mlir::Value value, unsigned bits);
mlir::Value joinWords(Emitter &emitter, mlir::ValueRange words,
                      mlir::Type type);

/// The address of a constant that holds `bytes`, aligned to 8.
mlir::Value emitConstantBytes(Emitter &emitter, llvm::StringRef name,
                              llvm::StringRef bytes);

/// The same for a struct of words, without the zeros after `usedBytes`.
template <typename T>
mlir::Value emitConstantStruct(Emitter &emitter, llvm::StringRef name,
                               const T &value, size_t usedBytes = sizeof(T)) {
  return emitConstantBytes(emitter, name,
                           {reinterpret_cast<const char *>(&value), usedBytes});
}

/// Stack memory that lasts for the enclosing function.
mlir::Value emitStackBytes(Emitter &emitter, int64_t bytes);

/// Stores consecutive i64 `words` at a byte offset.
void storeWords(Emitter &emitter, mlir::Value pointer, int64_t offset,
                llvm::ArrayRef<Val> words);

/// Calls an external function, and declares it on first use.
Values emitExternalCall(Emitter &emitter, llvm::StringRef name,
                        mlir::TypeRange results, mlir::ValueRange arguments);

} // namespace sweep

#endif // SWEEP_SUPPORT_STORAGE_H
