//===- MetalBackend.cpp - Apple's AIR and .metallib files -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Backends.h"
#include "../Legalize/Rewrite.h"
#include "Air.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace sweep;

/// Metal has 31 slots, and the words take one.
constexpr int64_t kMaxBuffers = 30;

namespace {
class MetalBackend final : public Backend {
public:
  explicit MetalBackend(const Target &target) : Backend(target) {}

private:
  LogicalResult verifyKernel(LLVM::LLVMFuncOp kernel) const override;
  void declareKernel(LLVM::LLVMFuncOp kernel) const override;
  void populatePrimitives(const LLVMTypeConverter &,
                          RewritePatternSet &) const override {}
  llvm::Error optimize(llvm::Module &module) const override {
    return air::legalize(module);
  }
  llvm::Expected<std::string> emit(llvm::Module &module,
                                   Output output) const override {
    return output == Output::Assembly ? air::print(module)
                                      : air::writeLibrary(module);
  }
};
} // namespace

LogicalResult MetalBackend::verifyKernel(LLVM::LLVMFuncOp kernel) const {
  int64_t buffers = llvm::count_if(kernel.getArgumentTypes(),
                                   llvm::IsaPred<LLVM::LLVMPointerType>);
  if (buffers > kMaxBuffers)
    return emitError(kernel.getLoc())
           << "this op needs " << buffers
           << " buffers, but Metal takes at most " << kMaxBuffers;
  auto holdsDouble = [](Type type) {
    return type.walk([](Float64Type) { return WalkResult::interrupt(); })
        .wasInterrupted();
  };
  return failure(
      kernel
          .walk([&](Operation *op) -> WalkResult {
            if (llvm::none_of(op->getResultTypes(), holdsDouble))
              return success();
            // A hoisted constant has lost its place.
            return emitError(
                (isa<UnknownLoc>(op->getLoc()) ? kernel : op)->getLoc(),
                "Metal does not support f64; use f32");
          })
          .wasInterrupted());
}

/// Leaves the buffers, then one more that holds their offsets and the words,
/// then the numbers of the thread and its workgroup.
static void passArguments(LLVM::LLVMFuncOp kernel) {
  Block &entry = kernel.front();
  Emitter e(kernel.getLoc(), &entry, entry.begin());
  unsigned count = entry.getNumArguments();
  Value words = entry.addArgument(
      e.getType<LLVM::LLVMPointerType>(legalize::ReadOnly), e.getLoc());
  for (BlockArgument argument : entry.getArguments().take_front(count)) {
    Value word =
        loadValue(e, e.offsetPointer(words, e.i64(8 * argument.getArgNumber())),
                  e.getI64Type(), {8});
    if (argument.getType() == word.getType()) {
      argument.replaceAllUsesWith(word);
      continue;
    }
    Value first =
        e.emit<LLVM::GEPOp>(argument.getType(), e.getI8Type(), argument, word);
    argument.replaceAllUsesExcept(first, first.getDefiningOp());
  }
  entry.eraseArguments(
      [](BlockArgument argument) { return argument.getType().isInteger(); });

  Value thread =
      e.toIndex(e.wrap(entry.addArgument(e.getI32Type(), e.getLoc())).toI64());
  Value group =
      e.toIndex(e.wrap(entry.addArgument(e.getI32Type(), e.getLoc())).toI64());
  kernel.walk([&](Operation *op) {
    if (!isa<gpu::ThreadIdOp, gpu::BlockIdOp>(op))
      return;
    op->getResult(0).replaceAllUsesWith(isa<gpu::ThreadIdOp>(op) ? thread
                                                                 : group);
    op->erase();
  });
  kernel.setFunctionType(
      LLVM::LLVMFunctionType::get(kernel.getFunctionType().getReturnType(),
                                  llvm::to_vector(entry.getArgumentTypes())));
}

static void lowerExchanges(LLVM::LLVMFuncOp kernel) {
  kernel.walk([](gpu::BarrierOp barrier) {
    // An in-place scan orders its device memory by barriers too.
    constexpr int kDeviceAndWorkgroupMemory = 3, kWorkgroupScope = 1;
    Emitter e(barrier);
    emitExternalCall(
        e, "air.wg.barrier", {},
        {e.i32(kDeviceAndWorkgroupMemory), e.i32(kWorkgroupScope)});
    barrier.erase();
  });
  kernel.walk([](gpu::ShuffleOp shuffle) {
    Emitter e(shuffle);
    StringRef name = shuffle.getMode() == gpu::ShuffleMode::UP
                         ? "air.simd_shuffle_up.u.i32"
                         : "air.simd_shuffle.u.i32";
    Values moved = emitExternalCall(
        e, name, e.getI32Type(),
        {shuffle.getValue(), e.wrap(shuffle.getOffset()).toWidth(16)});
    shuffle.getShuffleResult().replaceAllUsesWith(moved.front());
    shuffle.erase();
  });
}

static void expandMissingMath(LLVM::LLVMFuncOp kernel) {
  auto isMissing = [](StringRef name) {
    return llvm::is_contained(
        {"math.cbrt", "math.erf", "math.erfc", "math.expm1", "math.log1p"},
        name);
  };
  RewritePatternSet patterns(kernel.getContext());
  populateMathF32ExpansionPatterns(patterns, isMissing);
  populateMathPolynomialApproximationPatterns(patterns, isMissing);
  // What stays is refused later, by name.
  (void)applyPatternsGreedily(kernel, std::move(patterns));
}

void MetalBackend::declareKernel(LLVM::LLVMFuncOp kernel) const {
  kernel.setCConv(LLVM::CConv::SPIR_KERNEL);
  passArguments(kernel);
  lowerExchanges(kernel);
  expandMissingMath(kernel);
}

std::unique_ptr<Backend> sweep::createMetalBackend(const Target &target) {
  return std::make_unique<MetalBackend>(target);
}
