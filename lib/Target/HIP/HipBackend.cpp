//===- HipBackend.cpp - AMDGCN and hsaco files ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Backends.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Target/CodeGen.h"

#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Process.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace sweep;

/// The oldest that ROCm 5.3 and later all load.
constexpr uint32_t kCodeObjectVersion = 500;
/// In units of 64 cycles.
constexpr int kPollSleep = 4;

namespace {
class HipBackend final : public Backend {
public:
  explicit HipBackend(const Target &target)
      : Backend(target), chipset(*amdgpu::Chipset::parse(target.chip)) {}

private:
  void declareKernel(LLVM::LLVMFuncOp kernel) const override;
  void populatePrimitives(const LLVMTypeConverter &converter,
                          RewritePatternSet &patterns) const override {
    populateGpuToROCDLConversionPatterns(converter, patterns,
                                         gpu::amd::Runtime::HIP, chipset);
  }
  bool usesLibm() const override { return false; }
  llvm::Error optimize(llvm::Module &module) const override;
  llvm::Expected<std::string> emit(llvm::Module &module,
                                   Output output) const override;

  Value lowerShuffle(gpu::ShuffleOp shuffle) const;
  void answerLibraryQuestions(llvm::Module &module) const;
  auto createMachine() const {
    return createTargetMachine("amdgcn-amd-amdhsa", target.chip, "");
  }

  amdgpu::Chipset chipset;
};
} // namespace

/// Only `ds_bpermute` takes any lane, and it is by far the slowest.
Value HipBackend::lowerShuffle(gpu::ShuffleOp shuffle) const {
  constexpr uint32_t kRowShiftRight = 0x110, kRowBroadcast15 = 0x142,
                     kAll = 0xf;
  Emitter e(shuffle);
  Value word = shuffle.getValue();
  Type type = word.getType();
  Val source = e.wrap(shuffle.getOffset());
  auto move = [&](uint32_t control) -> Value {
    return e.emit<ROCDL::DPPUpdateOp>(type, e.emit<LLVM::PoisonOp>(type), word,
                                      control, kAll, kAll, /*boundCtrl=*/true);
  };

  if (auto distance = shuffle->getAttrOfType<IntegerAttr>(kShiftsInRowAttr))
    return move(kRowShiftRight + distance.getInt());
  if (auto half = shuffle->getAttrOfType<IntegerAttr>(kFromLowerHalfAttr)) {
    if (2 * half.getInt() == target.capabilities.subgroupSize)
      return e.emit<ROCDL::ReadlaneOp>(type, word, e.i32(half.getInt() - 1));
    return move(kRowBroadcast15);
  }
  if (shuffle->hasAttr(kFromOneLaneAttr))
    return e.emit<ROCDL::ReadlaneOp>(type, word, source);
  if (shuffle.getMode() == gpu::ShuffleMode::UP)
    source = e.toI64(e.emit<gpu::ThreadIdOp>(gpu::Dimension::x).getResult())
                 .toI32() -
             source;
  // The instruction takes a byte address, modulo the subgroup's size.
  return e.emit<ROCDL::DsBpermuteOp>(type, source * 4, word);
}

/// The sine of a half is always NaN in Debian 12's libraries.
static void computeMathInFloat(LLVM::LLVMFuncOp kernel) {
  RewritePatternSet patterns(kernel.getContext());
  populateMathF32ExpansionPatterns(patterns, [](StringRef) { return true; });
  walkAndApplyPatterns(kernel, std::move(patterns));
}

void HipBackend::declareKernel(LLVM::LLVMFuncOp kernel) const {
  Builder b(kernel.getContext());
  auto *dialect = kernel.getContext()->getLoadedDialect<ROCDL::ROCDLDialect>();
  int32_t threads = target.capabilities.groupSize;
  dialect->getKernelAttrHelper().setAttr(kernel, b.getUnitAttr());
  dialect->getReqdWorkGroupSizeAttrHelper().setAttr(
      kernel, b.getDenseI32ArrayAttr({threads, 1, 1}));
  dialect->getFlatWorkGroupSizeAttrHelper().setAttr(
      kernel, b.getStringAttr(Twine(threads) + "," + Twine(threads)));

  computeMathInFloat(kernel);
  pauseBetweenPolls(kernel,
                    [](Emitter &e) { e.emit<ROCDL::SSleepOp>(kPollSleep); });
  kernel.walk([&](gpu::ShuffleOp shuffle) {
    shuffle.getShuffleResult().replaceAllUsesWith(lowerShuffle(shuffle));
    shuffle.erase();
  });
  kernel.walk([&](Operation *op) {
    // AMD's name for the device.
    if (op->getInherentAttr("syncscope").value_or(nullptr))
      op->setAttr("syncscope", b.getStringAttr("agent"));
  });
}

/// ROCm's libraries read their settings from constants that others define.
void HipBackend::answerLibraryQuestions(llvm::Module &module) const {
  uint64_t isa = chipset.majorVersion * 1000 + chipset.minorVersion * 100 +
                 chipset.steppingVersion;
  for (auto [name, value] :
       std::initializer_list<std::pair<StringRef, uint64_t>>{
           {"__oclc_ISA_version", isa},
           {"__oclc_ABI_version", kCodeObjectVersion},
           {"__oclc_wavefrontsize64", target.capabilities.subgroupSize == 64},
           {"__oclc_correctly_rounded_sqrt32", true},
           {"__oclc_daz_opt", false},
           {"__oclc_finite_only_opt", false},
           {"__oclc_unsafe_math_opt", false}}) {
    if (llvm::GlobalVariable *setting = module.getGlobalVariable(name)) {
      setting->setInitializer(
          llvm::ConstantInt::get(setting->getValueType(), value));
      setting->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
}

llvm::Error HipBackend::optimize(llvm::Module &module) const {
  auto machine = createMachine();
  if (!machine)
    return machine.takeError();
  module.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                       kCodeObjectVersion);
  std::string root =
      llvm::sys::Process::GetEnv("ROCM_PATH").value_or(SWEEP_ROCM_ROOT);
  if (llvm::Error error = linkMathLibrary(
          **machine, module,
          {.prefix = "__ocml_",
           .name = "ROCm's device libraries",
           .path = root + "/amdgcn/bitcode/ocml.bc",
           .advice = "set ROCM_PATH to the folder that holds amdgcn/bitcode"}))
    return error;
  answerLibraryQuestions(module);
  // Unlike NVIDIA's, no later tool unrolls.
  optimizeFor(**machine, module, /*unrolls=*/true);
  return llvm::Error::success();
}

llvm::Expected<std::string> HipBackend::emit(llvm::Module &module,
                                             Output output) const {
  auto machine = createMachine();
  if (!machine)
    return machine.takeError();
  if (output == Output::Assembly)
    return generateCode(**machine, module, llvm::CodeGenFileType::AssemblyFile);
  llvm::Expected<std::string> object =
      generateCode(**machine, module, llvm::CodeGenFileType::ObjectFile);
  return object ? runLinker(*object, {"-shared", "--no-undefined"})
                : std::move(object);
}

std::unique_ptr<Backend> sweep::createHipBackend(const Target &target) {
  return std::make_unique<HipBackend>(target);
}
