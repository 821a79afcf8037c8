//===- Backend.cpp - The lowering that all kernels share ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends.h"
#include "sweep/Target/KernelPlaces.h"
#include "sweep/Target/LowerToLLVM.h"

#include "llvm/IR/Module.h"

using namespace mlir;
using namespace sweep;

std::unique_ptr<Backend> Backend::create(const Target &target) {
  switch (target.backend) {
  case Target::Backend::Host:
    return createHostBackend(target);
  case Target::Backend::Cuda:
    return createCudaBackend(target);
  case Target::Backend::Hip:
    return createHipBackend(target);
  case Target::Backend::Metal:
    return createMetalBackend(target);
  case Target::Backend::OpenCL:
    return createOpenCLBackend(target);
  }
  llvm_unreachable("unknown back end");
}

static LLVM::LLVMFuncOp convertKernel(gpu::GPUFuncOp kernel) {
  IRRewriter rewriter(kernel);
  auto type = LLVM::LLVMFunctionType::get(
      LLVM::LLVMVoidType::get(kernel.getContext()), kernel.getArgumentTypes());
  auto function = LLVM::LLVMFuncOp::create(rewriter, kernel.getLoc(),
                                           kernel.getName(), type);
  function.getBody().takeBody(kernel.getBody());
  if (Attribute groups = kernel->getDiscardableAttr(kGroupsPerUnitAttr))
    function->setDiscardableAttr(kGroupsPerUnitAttr, groups);
  kernel.erase();
  function.walk([&](gpu::ReturnOp exit) {
    rewriter.setInsertionPoint(exit);
    rewriter.replaceOpWithNewOp<LLVM::ReturnOp>(exit, ValueRange());
  });
  return function;
}

std::unique_ptr<llvm::Module>
Backend::translate(gpu::GPUModuleOp kernels, llvm::LLVMContext &context) const {
  KernelPlaces places(kernels);
  for (auto kernel : llvm::to_vector(kernels.getOps<gpu::GPUFuncOp>())) {
    LLVM::LLVMFuncOp function = convertKernel(kernel);
    if (failed(verifyKernel(function)))
      return nullptr;
    declareKernel(function);
    function->removeDiscardableAttr(kGroupsPerUnitAttr);
  }
  if (failed(expandForLLVM(kernels, usesLibm())))
    return nullptr;
  std::unique_ptr<llvm::Module> module = convertToLLVM(
      kernels, context,
      [&](const LLVMTypeConverter &converter, RewritePatternSet &patterns) {
        populatePrimitives(converter, patterns);
      });
  if (!module)
    return nullptr;
  if (llvm::Error error = optimize(*module)) {
    places.report(std::move(error));
    return nullptr;
  }
  return module;
}
