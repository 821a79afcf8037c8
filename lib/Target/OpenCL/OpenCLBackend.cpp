//===- OpenCLBackend.cpp - SPIR-V for OpenCL devices ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Backends.h"
#include "../CpuMath.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Target/SPIRV/Emit.h"

#include "mlir/Conversion/GPUToLLVMSPV/GPUToLLVMSPVPass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace mlir;
using namespace sweep;

namespace {
class OpenCLBackend final : public Backend {
public:
  explicit OpenCLBackend(const Target &target) : Backend(target) {}

private:
  void declareKernel(LLVM::LLVMFuncOp kernel) const override;

  void populatePrimitives(const LLVMTypeConverter &converter,
                          RewritePatternSet &patterns) const override {
    populateGpuToLLVMSPVConversionPatterns(converter, patterns);
  }

  llvm::Error optimize(llvm::Module &module) const override;

  llvm::Expected<std::string> emit(llvm::Module &module,
                                   Output output) const override {
    llvm::Expected<std::string> binary = spirv::emitBinary(module);
    if (!binary || output != Output::Assembly)
      return binary;
    return spirv::disassemble(*binary);
  }
};
} // namespace

/// OpenCL has few of these, and meets them only in other targets' schedules.
static void expandSubgroupReduce(gpu::SubgroupReduceOp reduce, int64_t lanes) {
  Emitter e(reduce);
  Value total = reduce.getValue();
  for (int64_t distance = 1; distance < lanes; distance *= 2) {
    Value other =
        e.emit<gpu::ShuffleOp>(total, distance, lanes, gpu::ShuffleMode::XOR)
            .getShuffleResult();
    total = vector::makeArithReduction(
        e, e.getLoc(), gpu::convertReductionKind(reduce.getOp()), total, other);
  }
  reduce.replaceAllUsesWith(total);
  reduce.erase();
}

void OpenCLBackend::declareKernel(LLVM::LLVMFuncOp kernel) const {
  const Capabilities &machine = target.capabilities;
  kernel.setCConv(LLVM::CConv::SPIR_KERNEL);
  kernel.setReqdWorkGroupSize(
      ArrayRef<int32_t>{static_cast<int32_t>(machine.groupSize), 1, 1});
  if (machine.isSimt()) {
    kernel.setIntelReqdSubGroupSize(machine.subgroupSize);
  } else {
    // The hint stops Intel's driver from vectorising across work-items, which
    // takes minutes, and is of no use in a workgroup of one.
    Builder b(kernel.getContext());
    kernel.setVecTypeHintAttr(LLVM::VecTypeHintAttr::get(
        b.getContext(), TypeAttr::get(VectorType::get(8, b.getF32Type())),
        false));
    expandExtrema(kernel);
    expandExp(kernel);
  }

  kernel.walk([&](gpu::SubgroupReduceOp reduce) {
    expandSubgroupReduce(reduce, machine.subgroupSize);
  });

  // PoCL has no relative shuffle.
  kernel.walk([&](gpu::ShuffleOp shuffle) {
    if (shuffle.getMode() != gpu::ShuffleMode::UP)
      return;
    Emitter e(shuffle);
    Val thread =
        e.toI64(e.emit<gpu::ThreadIdOp>(gpu::Dimension::x).getResult());
    Val source = thread.toI32() - e.wrap(shuffle.getOffset());
    shuffle.getOffsetMutable().assign(source & (machine.subgroupSize - 1));
    shuffle.setMode(gpu::ShuffleMode::IDX);
  });
}

/// PoCL adds barriers to each loop that it knows all work-items reach, and then
/// confuses one loop with another. So let only the first work-item, which is
/// the only one, past the entry block.
static void hideUniformLoops(llvm::Function &kernel) {
  llvm::IRBuilder<> b(kernel.getEntryBlock().getTerminator());
  llvm::FunctionCallee getLocalId = kernel.getParent()->getOrInsertFunction(
      "_Z12get_local_idj", b.getInt64Ty(), b.getInt32Ty());
  llvm::cast<llvm::Function>(getLocalId.getCallee())
      ->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  llvm::CallInst *id = b.CreateCall(getLocalId, b.getInt32(0));
  id->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  llvm::Value *isOther = b.CreateIsNotNull(id);
  llvm::ReplaceInstWithInst(
      llvm::SplitBlockAndInsertIfThen(isOther, b.GetInsertPoint(),
                                      /*Unreachable=*/true),
      llvm::ReturnInst::Create(b.getContext()));
}

llvm::Error OpenCLBackend::optimize(llvm::Module &module) const {
  for (llvm::Function &kernel : module)
    if (!target.capabilities.isSimt() &&
        kernel.getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
      hideUniformLoops(kernel);
  return spirv::legalizeModule(module);
}

std::unique_ptr<Backend> sweep::createOpenCLBackend(const Target &target) {
  return std::make_unique<OpenCLBackend>(target);
}
