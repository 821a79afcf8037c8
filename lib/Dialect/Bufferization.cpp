//===- Bufferization.cpp - One-shot bufferization of folds ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace sweep;

namespace {
template <typename OpTy>
struct FoldModel
    : DstBufferizableOpInterfaceExternalModel<FoldModel<OpTy>, OpTy> {
  /// Outputs are only written, so a fresh one needs no copy.
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    return !cast<FoldOpInterface>(op).isOutput(operand);
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    SmallVector<Value> operands = op->getOperands();
    for (Value &operand : operands) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      operand = *buffer;
    }
    auto onBuffers = OpTy::create(rewriter, op->getLoc(), TypeRange(), operands,
                                  op->getAttrDictionary().getValue());
    for (auto [from, to] :
         llvm::zip_equal(op->getRegions(), onBuffers->getRegions()))
      rewriter.inlineRegionBefore(from, to, to.end());
    replaceOpWithBufferizedValues(rewriter, op, onBuffers.getOutputs());
    return success();
  }
};
} // namespace

void sweep::registerBufferizationModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, SweepDialect *) {
    ReduceOp::attachInterface<FoldModel<ReduceOp>>(*context);
    ScanOp::attachInterface<FoldModel<ScanOp>>(*context);
  });
}
