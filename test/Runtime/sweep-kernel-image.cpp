//===- sweep-kernel-image.cpp - A gpu.module's image ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: sweep-kernel-image FILE TARGET. Writes what the runtime would load.
//
//===----------------------------------------------------------------------===//

#include "sweep/Library/Compiler.h"
#include "sweep/Target/Backend.h"

#include "mlir/Parser/Parser.h"
#include "llvm/IR/Module.h"

int main(int argc, char **argv) {
  llvm::ExitOnError check("sweep-kernel-image: error: ");
  if (argc != 3)
    check(llvm::createStringError("name an MLIR file and a target"));
  mlir::DialectRegistry registry;
  sweep::registerCompiler(registry);
  mlir::MLIRContext context(registry);
  context.loadAllAvailableDialects();
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);
  if (!module)
    return 1;

  auto backend = sweep::Backend::create(check(sweep::Target::parse(argv[2])));
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> kernels = backend->translate(
      mlir::cast<mlir::gpu::GPUModuleOp>(module->front()), llvmContext);
  if (!kernels)
    return 1;
  llvm::outs() << check(backend->emit(*kernels, sweep::Backend::Output::Image));
}
