//===- KernelOps.cpp - Partials and broadcast indices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/Sweep.h"

using namespace mlir;
using namespace sweep;

LogicalResult PartialType::verify(function_ref<InFlightDiagnostic()> emitError,
                                  ArrayRef<Type> fields) {
  if (fields.empty())
    return emitError() << "a partial needs at least one field";
  for (Type field : fields) {
    // Kernels hold one partial for each SIMD lane.
    auto lanes = dyn_cast<VectorType>(field);
    bool perLane = lanes && lanes.getRank() == 1 && !lanes.isScalable() &&
                   llvm::isPowerOf2_64(lanes.getNumElements());
    if (!isElementType(perLane ? lanes.getElementType() : field))
      return emitError() << "a partial cannot hold " << field << "; expected "
                         << kElementTypes;
  }
  return success();
}

OpFoldResult PartialMakeOp::fold(FoldAdaptor) {
  auto unpack = getSet().getDefiningOp<PartialUnpackOp>();
  if (!unpack || !llvm::equal(unpack->getResults(), getOperands()))
    return {};
  return unpack.getPartial();
}

LogicalResult PartialUnpackOp::fold(FoldAdaptor,
                                    SmallVectorImpl<OpFoldResult> &results) {
  auto make = getPartial().getDefiningOp<PartialMakeOp>();
  if (!make)
    return failure();
  llvm::append_range(results, make->getOperands());
  return success();
}

LogicalResult PartialCombineOp::verifyRegions() {
  ArrayRef<Type> fields = getType().getFields();
  Block &body = getBody().front();
  SmallVector<Type> both(fields);
  llvm::append_range(both, fields);
  if (!llvm::equal(body.getArgumentTypes(), both))
    return emitOpError() << "region must take (" << both << ")";
  auto yield = dyn_cast<YieldOp>(body.getTerminator());
  if (!yield || !llvm::equal(yield.getOperandTypes(), fields))
    return emitOpError() << "region must end in a sweep.yield of (" << fields
                         << ")";
  return success();
}

LogicalResult BroadcastIndexOp::verify() {
  if (getExtents().size() != getStrides().size() || getExtents().empty())
    return emitOpError()
           << "needs one stride for each extent, and at least one";
  return success();
}
