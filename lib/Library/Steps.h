//===- Steps.h - The steps from a function to an entry ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Declared in the order in which they run.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LIBRARY_STEPS_H
#define SWEEP_LIB_LIBRARY_STEPS_H

#include "Interface.h"
#include "sweep/Target/Description.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace llvm {
class Module;
} // namespace llvm

namespace sweep {

/// Has each view check its bounds, and name the argument that it is of.
void insertViewChecks(mlir::func::FuncOp function);

/// Makes a bufferized function a body: it takes only a call, reads its
/// arguments from that, and writes its results to the caller's buffers.
mlir::LogicalResult makeBody(mlir::func::FuncOp function, Entry &entry);

/// The call that the body around `builder` takes.
inline mlir::Value getCall(mlir::OpBuilder &builder) {
  auto body =
      builder.getBlock()->getParent()->getParentOfType<mlir::func::FuncOp>();
  return body.getArguments().back();
}

/// Adds a copy of `body` that runs the serial reference.
void addReference(mlir::func::FuncOp body, Entry &entry);

/// Has each fold check its operands' extents and overlap.
void insertFoldChecks(mlir::func::FuncOp body);

/// Moves allocations into the workspace, and globals into the library.
mlir::LogicalResult bindMemory(mlir::ModuleOp module, Interface &interface);

/// Gives each kernel the runtime's signature, and launches it through the call.
mlir::LogicalResult bindLaunches(mlir::ModuleOp module, Interface &interface);

/// Lowers the bodies. A failed assertion ends the call.
std::unique_ptr<llvm::Module> translateBodies(mlir::ModuleOp module,
                                              llvm::LLVMContext &context);

/// Adds the C entry points and `sweep_manifest`. Host kernels must be linked in
/// already; any other target's are in `image`.
void addEntryPoints(llvm::Module &module, const Interface &interface,
                    const Target &target, llvm::StringRef image);

llvm::Expected<std::string> linkLibrary(llvm::StringRef object,
                                        llvm::StringRef libraryDir);

std::string writeHeader(const Interface &interface, const Target &target);

} // namespace sweep

#endif // SWEEP_LIB_LIBRARY_STEPS_H
