//===- Launches.cpp - Kernel arguments as buffers and words ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "sweep-c/Runtime.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;

/// Each kernel has one launch, so the two change together.
static LogicalResult bindLaunch(gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel,
                                Interface &interface) {
  Emitter host(launch);
  Block &block = kernel.front();
  Emitter device(kernel.getLoc(), &block, block.begin());
  unsigned count = block.getNumArguments(), numBuffers = 0;
  SmallVector<Val> words;
  for (bool wantBuffers : {true, false}) {
    for (auto [number, value] : llvm::enumerate(launch.getKernelOperands())) {
      BlockArgument argument = block.getArgument(number);
      Type type = argument.getType();
      if (argument.use_empty() ||
          isa<LLVM::LLVMPointerType>(type) != wantBuffers)
        continue;
      Values received;
      for (Value word :
           wantBuffers
               ? Values{host.emit<LLVM::PtrToIntOp>(host.getI64Type(), value)}
               : splitIntoWords(host, value, 64)) {
        words.push_back(host.wrap(word));
        received.push_back(block.addArgument(
            wantBuffers ? type : word.getType(), kernel.getLoc()));
      }
      argument.replaceAllUsesWith(
          wantBuffers ? received.front() : joinWords(device, received, type));
      numBuffers += wantBuffers;
    }
  }
  block.eraseArguments(0, count);
  kernel.setFunctionType(device.getFunctionType(block.getArgumentTypes(), {}));
  if (words.size() + numBuffers > SWEEP_MAX_KERNEL_WORDS)
    return emitError(launch.getLoc())
           << "this op's strides and scalars exceed the limit of "
           << SWEEP_MAX_KERNEL_WORDS << " words of kernel arguments";

  Value arguments = emitStackBytes(host, 8 * words.size());
  storeWords(host, arguments, 0, words);
  emitExternalCall(host, "sweep_call_launch", {},
                   {getCall(host), host.i64(interface.kernels.size()),
                    host.toI64(launch.getGridSizeX()), arguments});
  launch.erase();
  interface.kernels.push_back(
      {kernel.getName().str(), numBuffers,
       static_cast<uint32_t>(words.size() - numBuffers)});
  return success();
}

LogicalResult sweep::bindLaunches(ModuleOp module, Interface &interface) {
  SymbolTableCollection symbols;
  WalkResult result = module.walk([&](gpu::LaunchFuncOp launch) -> WalkResult {
    return bindLaunch(
        launch,
        symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel()),
        interface);
  });
  return failure(result.wasInterrupted());
}
