//===- Backend.h - From kernels to machine code -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_BACKEND_H
#define SWEEP_TARGET_BACKEND_H

#include "sweep/Target/Description.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace sweep {

/// What one kind of device adds to the shared lowering of kernels.
class Backend {
public:
  static std::unique_ptr<Backend> create(const Target &target);
  virtual ~Backend() = default;

  /// Lowers and optimises kernels whose arguments are pointers, then words.
  /// Reports failures as diagnostics, and gives null.
  std::unique_ptr<llvm::Module> translate(mlir::gpu::GPUModuleOp kernels,
                                          llvm::LLVMContext &context) const;

  enum class Output {
    Assembly,
    Binary,
    /// What a library embeds for the runtime to load.
    Image,
  };
  virtual llvm::Expected<std::string> emit(llvm::Module &module,
                                           Output output) const = 0;

protected:
  explicit Backend(const Target &target) : target(target) {}

  /// Reports what the target can never run.
  virtual mlir::LogicalResult verifyKernel(mlir::LLVM::LLVMFuncOp) const {
    return mlir::success();
  }

  /// Gives the kernel the target's calling convention and attributes.
  virtual void declareKernel(mlir::LLVM::LLVMFuncOp kernel) const = 0;
  /// Adds the lowering of thread numbers, barriers, shuffles and math.
  virtual void populatePrimitives(const mlir::LLVMTypeConverter &converter,
                                  mlir::RewritePatternSet &patterns) const = 0;
  /// Whether math that LLVM has no intrinsic for is called by libm's names.
  virtual bool usesLibm() const { return true; }
  virtual llvm::Error optimize(llvm::Module &module) const = 0;

  Target target;
};

} // namespace sweep

#endif // SWEEP_TARGET_BACKEND_H
