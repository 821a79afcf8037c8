//===- Interface.h - What a library offers and holds ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LIBRARY_INTERFACE_H
#define SWEEP_LIB_LIBRARY_INTERFACE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <string>
#include <vector>

namespace sweep {

struct Param {
  /// As the user wrote it: a tensor, a memref, or a scalar.
  mlir::Type type;
  /// Of sweep_param_flags.
  uint32_t flags;

  /// A scalar result is passed as an array of rank 0.
  mlir::MemRefType getMemRefType() const;
};

struct Entry {
  /// The function's own name, and a C identifier made of it.
  std::string name, symbol;
  /// The arguments, then the results.
  llvm::SmallVector<Param> params;
  /// The host functions that take a call.
  std::string body, reference;
  uint32_t numReferenceRuns = 0;
  bool hasOneOp = false;
};

struct KernelInfo {
  std::string name;
  uint32_t numBuffers, numWords;
};

struct Interface {
  std::vector<Entry> entries;
  std::vector<KernelInfo> kernels;
  /// The bytes of each constant array.
  std::vector<std::string> constants;
};

/// Describes each public function, before bufferization changes its types.
mlir::FailureOr<std::vector<Entry>> describeEntries(mlir::ModuleOp module);

/// Gives an op's place in its file, for messages at run time.
std::string describeLocation(mlir::Operation *op);

} // namespace sweep

#endif // SWEEP_LIB_LIBRARY_INTERFACE_H
