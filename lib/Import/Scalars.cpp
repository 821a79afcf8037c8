//===- Scalars.cpp - Scalars that come out of tensors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Scalars.h"

#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace sweep;

bool importer::extractsScalar(Operation *op) {
  auto extract = dyn_cast<tensor::ExtractOp>(op);
  return extract && extract.getIndices().empty() &&
         isElementType(extract.getType());
}

static bool trace(Value value, DenseSet<Operation *> &seen,
                  SetVector<Operation *> &found) {
  Operation *op = value.getDefiningOp();
  if (!op || !seen.insert(op).second)
    return found.contains(op);
  bool reaches = importer::extractsScalar(op);
  if (isScalarOp(op) && op->getNumRegions() == 0 &&
      llvm::all_of(op->getOperandTypes(), isElementType))
    for (Value operand : op->getOperands())
      reaches |= trace(operand, seen, found);
  return reaches && found.insert(op);
}

SetVector<Operation *> importer::traceToTensors(ValueRange values) {
  DenseSet<Operation *> seen;
  SetVector<Operation *> found;
  for (Value value : values)
    trace(value, seen, found);
  return found;
}
