//===- KernelPlaces.h - Locating a back end's errors ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_KERNELPLACES_H
#define SWEEP_TARGET_KERNELPLACES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/Error.h"

namespace sweep {

/// Where each kernel's op stands in the source, which LLVM IR does not record.
class KernelPlaces {
public:
  explicit KernelPlaces(mlir::Operation *root) : whole(root->getLoc()) {
    root->walk([&](mlir::gpu::GPUFuncOp kernel) {
      places.emplace_back(("kernel '" + kernel.getName() + "'").str(),
                          kernel.getLoc());
    });
  }

  /// Emits `error` at the op whose kernel it names, or else at the root.
  mlir::InFlightDiagnostic report(llvm::Error error) const {
    std::string message = llvm::toString(std::move(error));
    for (const auto &[name, place] : places)
      if (llvm::StringRef(message).contains(name))
        return mlir::emitError(place, message);
    return mlir::emitError(whole, message);
  }

private:
  mlir::Location whole;
  llvm::SmallVector<std::pair<std::string, mlir::Location>, 0> places;
};

} // namespace sweep

#endif // SWEEP_TARGET_KERNELPLACES_H
