//===- HostBackend.cpp - Kernels as native functions ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Backends.h"
#include "../CpuMath.h"
#include "../Legalize/Steps.h"
#include "sweep/Support/Permute.h"
#include "sweep/Target/CodeGen.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace sweep;

namespace {
class HostBackend final : public Backend {
public:
  explicit HostBackend(const Target &target) : Backend(target) {}

private:
  void declareKernel(LLVM::LLVMFuncOp kernel) const override;
  void populatePrimitives(const LLVMTypeConverter &,
                          RewritePatternSet &) const override {}
  llvm::Error optimize(llvm::Module &module) const override;
  llvm::Expected<std::string> emit(llvm::Module &module,
                                   Output output) const override;
};
} // namespace

/// The workgroup that a kernel waits for may need this very core.
static void yieldWhileWaiting(LLVM::LLVMFuncOp kernel) {
  pauseBetweenPolls(kernel, [&](Emitter &e) {
    OpBuilder detached(e.getContext());
    e.emit<LLVM::CallOp>(
        *LLVM::lookupOrCreateFn(detached, kernel->getParentOp(), "sched_yield",
                                {}, e.getI32Type()),
        ValueRange());
  });
}

/// Makes the kernel a `sweep_host_kernel`, whose workgroup is one call.
static void passArgumentsInMemory(LLVM::LLVMFuncOp kernel) {
  Block &entry = kernel.front();
  ImplicitLocOpBuilder b(kernel.getLoc(), &entry, entry.begin());
  auto pointerType = b.getType<LLVM::LLVMPointerType>();
  unsigned count = entry.getNumArguments();
  Value words = entry.addArgument(pointerType, b.getLoc());
  Value group = entry.addArgument(b.getI32Type(), b.getLoc());
  for (BlockArgument argument : entry.getArguments().take_front(count)) {
    Value word = LLVM::GEPOp::create(b, pointerType, b.getI64Type(), words,
                                     LLVM::GEPArg(argument.getArgNumber()));
    argument.replaceAllUsesWith(
        LLVM::LoadOp::create(b, argument.getType(), word));
  }
  entry.eraseArguments(0, count);
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      kernel.getFunctionType().getReturnType(), {pointerType, b.getI32Type()}));

  Value groupIndex = arith::IndexCastUIOp::create(b, b.getIndexType(), group);
  kernel.walk([&](gpu::BlockIdOp id) {
    id.replaceAllUsesWith(groupIndex);
    id.erase();
  });
  // Workgroup memory is the calling thread's stack.
  for (auto global :
       llvm::to_vector(kernel->getBlock()->getOps<LLVM::GlobalOp>())) {
    kernel.walk([&](LLVM::AddressOfOp address) {
      if (address.getGlobalName() != global.getSymName())
        return;
      Value one = LLVM::ConstantOp::create(b, b.getI64Type(), 1);
      Value memory = LLVM::AllocaOp::create(b, pointerType, global.getType(),
                                            one, *global.getAlignment());
      address->replaceAllUsesWith(
          LLVM::AddrSpaceCastOp::create(b, address.getType(), memory));
      address.erase();
    });
  }
}

/// A schedule asks for no more words than its instruction set has in a
/// register, or with AVX-512 in two. LLVM finds the instruction for four words
/// itself.
static Value permuteRegisters(Emitter &e, Value vector, Value indices) {
  auto call = [&](StringRef name, ValueRange operands) {
    return e
        .emit<LLVM::CallIntrinsicOp>(operands.front().getType(),
                                     e.getStringAttr(name), operands)
        .getResult(0);
  };
  int64_t words = cast<VectorType>(vector.getType()).getNumElements();
  if (unsigned bits =
          cast<VectorType>(vector.getType()).getElementTypeBitWidth();
      bits < 32)
    return call(words == 16 ? "llvm.x86.ssse3.pshuf.b.128"
                : bits == 8 ? "llvm.x86.avx512.permvar.qi.512"
                            : "llvm.x86.avx512.permvar.hi.512",
                {vector, indices});
  if (words < 8)
    return {};
  if (words <= 16)
    return call(words == 16 ? "llvm.x86.avx512.permvar.si.512"
                            : "llvm.x86.avx2.permd",
                {vector, indices});
  auto slice = [&](Value first, Value second, int64_t begin,
                   int64_t end) -> Value {
    return e.emit<vector::ShuffleOp>(first, second,
                                     llvm::to_vector(llvm::seq(begin, end)));
  };
  Value low = slice(vector, vector, 0, 16),
        high = slice(vector, vector, 16, 32);
  Values halves;
  for (int64_t begin : {0, 16})
    halves.push_back(
        call("llvm.x86.avx512.vpermi2var.d.512",
             {low, slice(indices, indices, begin, begin + 16), high}));
  return slice(halves[0], halves[1], 0, 32);
}

void HostBackend::declareKernel(LLVM::LLVMFuncOp kernel) const {
  passArgumentsInMemory(kernel);
  yieldWhileWaiting(kernel);
  expandExtrema(kernel);

  int64_t bytes = target.getRegisterBytes();
  replacePermutes(kernel, permuteRegisters);
  if (bytes > 16)
    expandExp(kernel);
  if (target.platform == Platform::X86Linux)
    callVectorMath(kernel, bytes);
}

llvm::Error HostBackend::optimize(llvm::Module &module) const {
  auto machine = createBaselineHostMachine(target.platform);
  if (!machine)
    return machine.takeError();
  for (llvm::Function &kernel : module) {
    if (kernel.isDeclaration())
      continue;
    // x86's own conversion to bf16 flushes subnormals.
    if (llvm::Error error = legalize::emulateFloats(kernel, /*alsoHalf=*/false))
      return error;
    kernel.addFnAttr("target-cpu", target.chip);
    kernel.addFnAttr("target-features", llvm::join(target.features, ","));
  }
  optimizeFor(**machine, module);
  return llvm::Error::success();
}

llvm::Expected<std::string> HostBackend::emit(llvm::Module &module,
                                              Output output) const {
  // The kernels are linked into a library, not embedded in it.
  if (output == Output::Image)
    return "";
  auto machine = createBaselineHostMachine(target.platform);
  if (!machine)
    return machine.takeError();
  return generateCode(**machine, module,
                      output == Output::Assembly
                          ? llvm::CodeGenFileType::AssemblyFile
                          : llvm::CodeGenFileType::ObjectFile);
}

std::unique_ptr<Backend> sweep::createHostBackend(const Target &target) {
  return std::make_unique<HostBackend>(target);
}
