//===- CudaBackend.cpp - PTX and cubins -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Backends.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Target/CodeGen.h"

#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace sweep;

constexpr int kPollNanoseconds = 200;

namespace {
class CudaBackend final : public Backend {
public:
  explicit CudaBackend(const Target &target) : Backend(target) {}

private:
  void declareKernel(LLVM::LLVMFuncOp kernel) const override {
    Builder b(kernel.getContext());
    kernel->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(),
                    b.getUnitAttr());
    kernel->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(),
                    b.getDenseI32ArrayAttr(target.capabilities.groupSize));
    // Left to itself, ptxas aims at 32 registers, and so spills, or issues a
    // tile's loads one after another.
    kernel->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                    kernel->getDiscardableAttr(kGroupsPerUnitAttr));
    // Polls would crowd out the loads of the workgroups that they wait for.
    pauseBetweenPolls(kernel, [](Emitter &e) {
      e.emit<NVVM::NanosleepOp>(e.i32(kPollNanoseconds));
    });
  }

  void populatePrimitives(const LLVMTypeConverter &converter,
                          RewritePatternSet &patterns) const override {
    populateGpuToNVVMConversionPatterns(converter, patterns);
    populateGpuSubgroupReduceOpLoweringPattern(converter, patterns);
  }

  bool usesLibm() const override { return false; }
  llvm::Error optimize(llvm::Module &module) const override;
  llvm::Expected<std::string> emit(llvm::Module &module,
                                   Output output) const override;

  /// LLVM raises the PTX version to the least that the chip takes.
  auto createMachine() const {
    return createTargetMachine("nvptx64-nvidia-cuda", target.chip, "");
  }
};
} // namespace

static std::string inToolkit(StringRef path) {
  return llvm::sys::Process::GetEnv("CUDA_PATH").value_or(SWEEP_CUDA_ROOT) +
         "/" + path.str();
}

/// libdevice asks whether to divide and take roots exactly, and LLVM says no.
static void choosePreciseMath(llvm::Module &module) {
  llvm::Function *reflect = module.getFunction("__nvvm_reflect");
  if (!reflect)
    return;
  for (llvm::User *user : llvm::make_early_inc_range(reflect->users())) {
    auto *call = cast<llvm::CallInst>(user);
    StringRef question;
    llvm::getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(),
                                question);
    if (!question.starts_with("__CUDA_PREC_"))
      continue;
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), 1));
    call->eraseFromParent();
  }
}

/// These need compiler-rt, without which the back end aborts.
static bool convertsWideInteger(const llvm::Instruction &inst) {
  return isa<llvm::SIToFPInst, llvm::UIToFPInst, llvm::FPToSIInst,
             llvm::FPToUIInst>(inst) &&
         std::max(inst.getType()->getScalarSizeInBits(),
                  inst.getOperand(0)->getType()->getScalarSizeInBits()) > 64;
}

llvm::Error CudaBackend::optimize(llvm::Module &module) const {
  auto machine = createMachine();
  if (!machine)
    return machine.takeError();
  if (llvm::Error error =
          linkMathLibrary(**machine, module,
                          {.prefix = "__nv_",
                           .name = "CUDA's libdevice",
                           .path = inToolkit("nvvm/libdevice/libdevice.10.bc"),
                           .advice = "set CUDA_PATH to a CUDA toolkit"}))
    return error;
  choosePreciseMath(module);
  optimizeFor(**machine, module);
  for (llvm::Function &kernel : module)
    if (llvm::any_of(llvm::instructions(kernel), convertsWideInteger))
      return llvm::createStringError(
          "the target does not support conversion between floats and integers "
          "of over 64 bits, in kernel '" +
          kernel.getName() + "'");
  return llvm::Error::success();
}

llvm::Expected<std::string> CudaBackend::emit(llvm::Module &module,
                                              Output output) const {
  auto machine = createMachine();
  if (!machine)
    return machine.takeError();
  llvm::Expected<std::string> ptx =
      generateCode(**machine, module, llvm::CodeGenFileType::AssemblyFile);
  if (!ptx || output == Output::Assembly)
    return ptx;

  std::string ptxas = inToolkit("bin/ptxas");
  if (llvm::sys::fs::can_execute(ptxas))
    return runTool(ptxas, *ptx, {"-arch=" + target.chip});
  // The driver compiles PTX itself.
  if (output == Output::Image)
    return *ptx + '\0';
  return llvm::createStringError("a cubin needs " + ptxas +
                                 "; set CUDA_PATH to a CUDA toolkit");
}

std::unique_ptr<Backend> sweep::createCudaBackend(const Target &target) {
  return std::make_unique<CudaBackend>(target);
}
