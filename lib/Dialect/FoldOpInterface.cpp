//===- FoldOpInterface.cpp - The iteration space of a fold ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"

using namespace mlir;
using namespace sweep;

#include "sweep/Dialect/FoldOpInterface.cpp.inc"

static int64_t getRankOf(Value value) {
  return cast<ShapedType>(value.getType()).getRank();
}

SmallVector<Type> FoldOpInterface::getPartialTypes() {
  return llvm::to_vector(
      getCombine().front().getTerminator()->getOperandTypes());
}

int64_t FoldOpInterface::getRank() {
  if (ArrayAttr maps = getIndexingMapsAttr())
    return cast<AffineMapAttr>(maps[0]).getValue().getNumDims();
  return *llvm::max_element(llvm::map_to_vector(getInputs(), getRankOf));
}

bool FoldOpInterface::isFolded(int64_t dim) {
  return llvm::is_contained(getFoldedDims(), dim);
}

bool FoldOpInterface::isInput(OpOperand &operand) {
  return operand.getOperandNumber() < getInputs().size();
}

bool FoldOpInterface::isOutput(OpOperand &operand) {
  return !isInput(operand) &&
         operand.getOperandNumber() < getInputs().size() + getOutputs().size();
}

SmallVector<OpOperand *> FoldOpInterface::getShapedOperands() {
  SmallVector<OpOperand *> operands;
  for (OpOperand &operand : getOperation()->getOpOperands())
    if (isa<RankedTensorType, MemRefType>(operand.get().getType()))
      operands.push_back(&operand);
  return operands;
}

SmallVector<int64_t> FoldOpInterface::getIterationDims(OpOperand &operand) {
  ArrayAttr maps = getIndexingMapsAttr();
  if (maps && operand.getOperandNumber() < maps.size()) {
    AffineMap map =
        cast<AffineMapAttr>(maps[operand.getOperandNumber()]).getValue();
    return llvm::map_to_vector(map.getResults(), [](AffineExpr result) {
      auto dim = dyn_cast<AffineDimExpr>(result);
      return dim ? static_cast<int64_t>(dim.getPosition()) : kUnitDim;
    });
  }

  int64_t rank = getRank(), ownRank = getRankOf(operand.get());
  if (isInput(operand) || (isScan() && isOutput(operand)))
    return llvm::to_vector(llvm::seq(rank - ownRank, rank));

  SmallVector<int64_t> dims;
  for (int64_t dim : llvm::seq(rank)) {
    if (!isFolded(dim))
      dims.push_back(dim);
    else if (ownRank == rank)
      dims.push_back(kUnitDim);
  }
  // A per-slice init of lower rank aligns with the trailing kept dimensions.
  dims.erase(dims.begin(), dims.end() - ownRank);
  return dims;
}

bool FoldOpInterface::extrudes(OpOperand &operand) {
  return isInput(operand) ? !getIndexingMapsAttr() : !isOutput(operand);
}

SmallVector<int64_t> FoldOpInterface::getStaticShape() {
  int64_t rank = getRank();
  SmallVector<int64_t> shape(rank, 1);
  SmallVector<bool> settled(rank, false);
  for (OpOperand *operand : getShapedOperands()) {
    if (!isInput(*operand) && !isOutput(*operand))
      continue;
    auto type = cast<ShapedType>(operand->get().getType());
    for (auto [dim, extent] :
         llvm::zip_equal(getIterationDims(*operand), type.getShape())) {
      if (dim == kUnitDim || settled[dim] ||
          (extent == 1 && extrudes(*operand)))
        continue;
      // Under NumPy's rules the inputs alone span the space.
      if (isOutput(*operand) && !getIndexingMapsAttr() && shape[dim] == 1)
        continue;
      shape[dim] = extent;
      settled[dim] = ShapedType::isStatic(extent);
    }
  }
  return shape;
}

std::string FoldOpInterface::describe(OpOperand &operand) {
  size_t number = operand.getOperandNumber();
  if (isInput(operand))
    return "input " + std::to_string(number);
  number -= getInputs().size();
  if (isOutput(operand))
    return "output " + std::to_string(number);
  return "init " + std::to_string(number - getOutputs().size());
}
