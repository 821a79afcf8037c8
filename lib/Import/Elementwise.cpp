//===- Elementwise.cpp - Linalg ops that reduce nothing -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/Limits.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

static bool worksInPlace(const FoldParts &parts) {
  auto getBuffer = [](Value view) {
    return memref::skipViewLikeOps(cast<MemrefValue>(view));
  };
  return isa<MemRefType>(parts.outputs.front().getType()) &&
         llvm::any_of(parts.outputs, [&](Value output) {
           return llvm::is_contained(llvm::map_range(parts.inputs, getBuffer),
                                     getBuffer(output));
         });
}

/// Only a scan may work in place, so this is one along a new unit dimension.
static ScanOp buildInPlace(Emitter &host, FoldParts &parts) {
  unsigned rank = parts.indexingMaps.front().getNumDims();
  for (AffineMap &map : parts.indexingMaps)
    map = AffineMap::get(rank + 1, 0, map.getResults(), host.getContext());
  for (auto [output, map] :
       llvm::zip_equal(parts.outputs, llvm::drop_begin(parts.indexingMaps,
                                                       parts.inputs.size()))) {
    auto shape = llvm::to_vector(cast<MemRefType>(output.getType()).getShape());
    SmallVector<ReassociationIndices> groups;
    for (int64_t dim : llvm::seq(shape.size()))
      groups.push_back({dim});
    if (!groups.empty())
      groups.back().push_back(shape.size());
    shape.push_back(1);
    output = host.emit<memref::ExpandShapeOp>(shape, output, groups);
    map = map.insertResult(host.getAffineDimExpr(rank), map.getNumResults());
  }
  return buildScan(host, host.getLoc(), parts, rank);
}

Conversion importer::convertElementwise(linalg::LinalgOp op) {
  ValueRange updates = op.getBlock()->getTerminator()->getOperands();
  if (!fitsPartial(updates.getTypes()) ||
      (op.hasPureBufferSemantics() && op.getNumLoops() == kMaxRank))
    return {{}, "it exceeds the limits of a fold"};

  Source source(op);
  for (OpOperand &output : op.getDpsInitsMutable())
    if (op.payloadUsesValueFromOperand(&output))
      source.read(output);
  source.parts.map = makeBody([&](Emitter &b, ValueRange elements) {
    IRMapping copies =
        source.emitMap(b, elements, [](Operation &) { return true; });
    return llvm::map_to_vector(
        updates, [&](Value update) { return copies.lookupOrDefault(update); });
  });
  source.parts.combine = keepLater;
  if (worksInPlace(source.parts))
    return source.replaceWith(buildInPlace(source.host, source.parts));
  return source.replaceWith(
      buildReduce(source.host, op.getLoc(), source.parts, {}));
}
