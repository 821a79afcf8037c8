//===- Init.cpp - A reduction's `outs`, as the fold's `init` --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Init.h"

#include "Scalars.h"
#include "sweep/Support/Effects.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;
using linalg::FillOp;

/// The fill of `buffer` that nothing reads or overwrites before `reader`.
static FillOp findBufferFill(Value buffer, linalg::LinalgOp reader) {
  AliasAnalysis aliases(reader);
  for (Operation *op = reader->getPrevNode();
       op && op != buffer.getDefiningOp(); op = op->getPrevNode()) {
    auto fill = dyn_cast<FillOp>(op);
    if (fill && fill.output() == buffer)
      return fill;
    // The reader's outputs cannot overlap each other.
    if (!(fill && llvm::is_contained(reader.getDpsInits(), fill.output())) &&
        mayDisturb(op, buffer, /*byReads=*/true, aliases))
      break;
  }
  return {};
}

static FillOp findTensorFill(Value tensor) {
  while (isa_and_nonnull<tensor::CastOp, tensor::ExpandShapeOp,
                         tensor::CollapseShapeOp>(tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor.getDefiningOp<FillOp>();
}

Init::Init(linalg::LinalgOp op) : op(op) {
  for (Value output : op.getDpsInits()) {
    Value &scalar = scalars.emplace_back();
    FillOp fill = op.hasPureTensorSemantics() ? findTensorFill(output)
                                              : findBufferFill(output, op);
    if (fill && fill.value().getType() == getElementTypeOrSelf(output) &&
        traceToTensors(fill.value()).empty()) {
      scalar = fill.value();
      fills.insert(fill);
    } else if (SplatElementsAttr splat;
               matchPattern(output, m_Constant(&splat)) &&
               splat.getElementType().isIntOrIndexOrFloat()) {
      OpBuilder builder(op);
      scalar = arith::ConstantOp::materialize(
          builder, splat.getSplatValue<Attribute>(), splat.getElementType(),
          op.getLoc());
    }
  }
}

/// An `init` has the kept dimensions in order, and may not overlap an output.
bool Init::servesAsIs(OpOperand &output) {
  AffineMap map = op.getMatchingIndexingMap(&output);
  SmallVector<AffineExpr> dropped, kept;
  for (unsigned dim : llvm::seq(map.getNumDims())) {
    bool isKept = map.isFunctionOfDim(dim);
    kept.push_back(isKept ? getAffineDimExpr(dim, op.getContext())
                          : getAffineConstantExpr(0, op.getContext()));
    if (isKept)
      dropped.push_back(kept.back());
  }
  return op.hasPureTensorSemantics() &&
         (llvm::equal(map.getResults(), kept) ||
          llvm::equal(map.getResults(), dropped));
}

/// Maps the outputs' old elements to new arrays of the kept dimensions.
Values Init::emitArrays(Emitter &host, const Group &group, TypeRange types,
                        function_ref<Values(Emitter &, ValueRange)> convert) {
  FoldParts parts;
  for (unsigned number : group) {
    OpOperand *output = op.getDpsInitOperand(number);
    if (scalars[number])
      continue;
    parts.inputs.push_back(output->get());
    parts.indexingMaps.push_back(
        compressUnusedDims(op.getMatchingIndexingMap(output)));
  }
  SmallVector<OpFoldResult> sizes;
  AffineMap map = parts.indexingMaps.front();
  for (unsigned dim : llvm::seq(map.getNumDims()))
    sizes.push_back(linalg::createFoldedDimOp(
        host, host.getLoc(), parts.inputs.front(),
        *map.getResultPosition(host.getAffineDimExpr(dim))));
  for (Type type : types)
    parts.outputs.push_back(
        op.hasPureTensorSemantics()
            ? Value(host.emit<tensor::EmptyOp>(sizes, type))
            : buffers.emplace_back(host.emit<memref::AllocOp>(sizes, type)));

  parts.map = makeBody([&](Emitter &b, ValueRange elements) {
    Values accumulators;
    auto next = elements.begin();
    for (unsigned number : group)
      accumulators.push_back(scalars[number] ? scalars[number] : *next++);
    return convert(b, accumulators);
  });
  parts.combine = keepLater;
  ReduceOp copy = buildReduce(host, host.getLoc(), parts, {});
  return op.hasPureTensorSemantics() ? Values(copy.getResults())
                                     : parts.outputs;
}

Values Init::emit(Emitter &host, const Operator &own) {
  auto isScalar = [&](unsigned number) { return scalars[number] != nullptr; };
  if (own.convertsStart && !llvm::all_of(own.group, isScalar))
    return emitArrays(host, own.group, own.fields,
                      [&](Emitter &b, ValueRange accumulators) {
                        return own.start(b, accumulators);
                      });

  Values accumulators;
  for (unsigned number : own.group) {
    OpOperand *output = op.getDpsInitOperand(number);
    auto asIs = [](Emitter &, ValueRange old) { return Values(old); };
    if (isScalar(number) || servesAsIs(*output))
      accumulators.push_back(isScalar(number) ? scalars[number]
                                              : output->get());
    else
      accumulators.append(emitArrays(
          host, {number}, getElementTypeOrSelf(output->get()), asIs));
  }
  return own.start(host, accumulators);
}

void Init::finish(FoldOpInterface fold) {
  Emitter host(fold);
  host.setInsertionPointAfter(fold);
  for (Value buffer : llvm::reverse(buffers))
    host.emit<memref::DeallocOp>(buffer);
  for (Operation *fill : fills)
    if (fill->use_empty())
      fill->erase();
}
