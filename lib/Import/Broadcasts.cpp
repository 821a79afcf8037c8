//===- Broadcasts.cpp - TOSA's conditional broadcasts ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prepare.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace {
/// Traces extents to their origins. Two with the same origin are equal.
class Extents {
public:
  /// A tensor and one of its dimensions, or a number and kNumber.
  using Origin = std::pair<Value, int64_t>;
  static constexpr int64_t kNumber = -1;

  Origin trace(Origin extent) {
    if (auto known = origins.find(extent); known != origins.end())
      return known->second;
    Origin origin = extent.second == kNumber
                        ? traceNumber(extent.first)
                        : traceDim(extent.first, extent.second);
    return origins[extent] = origin;
  }

private:
  Origin traceNumber(Value number) {
    if (auto dim = number.getDefiningOp<tensor::DimOp>();
        dim && dim.getConstantIndex() >= 0 &&
        dim.getSource().getType().hasRank() &&
        *dim.getConstantIndex() < dim.getSource().getType().getRank())
      return trace({dim.getSource(), *dim.getConstantIndex()});
    if (auto max = number.getDefiningOp<arith::MaxUIOp>())
      if (Origin first = trace({max.getLhs(), kNumber});
          first == trace({max.getRhs(), kNumber}))
        return first;
    return {number, kNumber};
  }

  Origin traceDim(Value array, int64_t dim) {
    if (auto writer = array.getDefiningOp<DestinationStyleOpInterface>())
      return trace(
          {writer.getTiedOpOperand(cast<OpResult>(array))->get(), dim});
    OpFoldResult size;
    if (auto empty = array.getDefiningOp<tensor::EmptyOp>())
      size = empty.getMixedSizes()[dim];
    if (auto expand = array.getDefiningOp<tensor::ExpandShapeOp>())
      size = expand.getMixedOutputShape()[dim];
    if (auto number = dyn_cast_if_present<Value>(size))
      return trace({number, kNumber});
    return {array, dim};
  }

  DenseMap<Origin, Origin> origins;
};
} // namespace

/// Gives `x` of `if (extent == 1) broadcast(x) else x`, if both are the same.
static Value matchIdleBroadcast(scf::IfOp branch, Extents &extents) {
  auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
  if (branch.getNumResults() != 1 || !isMemoryEffectFree(branch) || !test ||
      test.getPredicate() != arith::CmpIPredicate::eq ||
      !matchPattern(test.getRhs(), m_One()))
    return {};
  Value array = branch.elseYield().getOperand(0);
  auto copy =
      branch.thenYield().getOperand(0).getDefiningOp<linalg::GenericOp>();
  if (!copy || !llvm::equal(copy.getInputs(), ArrayRef(array)) ||
      copy.getNumResults() != 1 ||
      !copy.getIndexingMapsArray().back().isIdentity() ||
      copy.getBody()->getTerminator()->getOperand(0) !=
          copy.getBody()->getArgument(0))
    return {};

  Extents::Origin unit = extents.trace({test.getLhs(), Extents::kNumber});
  auto type = cast<RankedTensorType>(array.getType());
  AffineMap map = copy.getIndexingMapsArray().front();
  for (auto [dim, read] : llvm::enumerate(map.getResults())) {
    int64_t position = dim;
    if (read == getAffineDimExpr(dim, map.getContext()))
      continue;
    if (read != 0 || !type.isDynamicDim(dim) ||
        extents.trace({array, position}) != unit ||
        extents.trace({copy.getResult(0), position}) != unit)
      return {};
  }
  return array;
}

void sweep::importer::dropIdleBroadcasts(Operation *root) {
  Extents extents;
  // Erasing one now would leave its values among the origins.
  SmallVector<scf::IfOp> idle;
  root->walk([&](scf::IfOp branch) {
    if (Value array = matchIdleBroadcast(branch, extents)) {
      branch->replaceAllUsesWith(ValueRange(array));
      idle.push_back(branch);
    }
  });
  for (scf::IfOp branch : idle)
    branch.erase();
}
