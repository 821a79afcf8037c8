//===- Softmax.cpp - linalg.softmax, as generic ops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prepare.h"
#include "sweep/Support/Emitter.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace sweep;

/// Upstream decomposes only a softmax of tensors.
static void decompose(linalg::SoftmaxOp op) {
  Value buffer = op.getOutput();
  Type element = getElementTypeOrSelf(buffer);
  bool onTensors = isa<TensorType>(buffer.getType());
  if (!isa<FloatType>(element) ||
      element != getElementTypeOrSelf(op.getInput()) ||
      onTensors != isa<TensorType>(op.getInput().getType()) ||
      op->getNumResults() != onTensors)
    return;
  Emitter host(op);
  if (!onTensors) {
    Value input = host.emit<bufferization::ToTensorOp>(
        memref::getTensorTypeFromMemRefType(op.getInput().getType()),
        op.getInput(), /*restrict=*/true);
    op.getInputMutable().set(input);
    op.getOutputMutable().set(host.emit<tensor::EmptyOp>(
        tensor::getMixedSizes(host, op.getLoc(), input), element));
  }
  Value result = op.decomposeOperation(host)->front();
  if (onTensors)
    op->replaceAllUsesWith(ValueRange(result));
  else
    host.emit<bufferization::MaterializeInDestinationOp>(
        Type(), result, buffer, /*restrict=*/false, /*writable=*/true);
  op.erase();
}

void importer::decomposeSoftmaxes(Operation *root) { root->walk(decompose); }
