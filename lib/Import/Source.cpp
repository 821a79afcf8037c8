//===- Source.cpp - A linalg op, in the terms of a fold -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source.h"

#include "Scalars.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/Limits.h"
#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;
using linalg::LinalgOp;
using llvm::formatv;

static bool isArray(Value value) {
  return isa<TensorType, BaseMemRefType>(value.getType());
}

static SmallVector<int64_t> getUnusedDims(AffineMap map) {
  return llvm::filter_to_vector(
      llvm::seq<int64_t>(map.getNumDims()),
      [&](int64_t dim) { return !map.isFunctionOfDim(dim); });
}

SmallVector<int64_t> importer::getFoldedDims(LinalgOp op) {
  return getUnusedDims(op.getMatchingIndexingMap(op.getDpsInitOperand(0)));
}

static std::string checkOperand(LinalgOp op, OpOperand &operand) {
  Type type = operand.get().getType();
  if (!isArray(operand.get()))
    return isElementType(type) ? "" : formatv("it takes a {0}", type).str();
  auto array = cast<ShapedType>(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  if (!isElementType(array.getElementType()))
    return formatv("it has elements of {0}; expected {1}",
                   array.getElementType(), kElementTypes);
  if (tensor ? tensor.getEncoding() != nullptr : !memref || !memref.isStrided())
    return formatv("{0} is not a plain tensor or a strided memref", type);

  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!isFoldIndexingMap(map))
    return formatv("{0} is not a projected permutation", map);
  if (op.isDpsInput(&operand))
    return "";
  if (getUnusedDims(map) != getFoldedDims(op))
    return "its outputs reduce different dimensions";
  for (auto [result, extent] : llvm::zip(map.getResults(), array.getShape()))
    if (result == 0 && ShapedType::isStatic(extent) && extent != 1)
      return "it writes only part of an output";
  return "";
}

static SetVector<Operation *> findScalarOps(LinalgOp op) {
  SetVector<Value> used = getUsedValues(*op);
  op.getBlock()->walk([&](Operation *inner) {
    if (extractsScalar(inner))
      used.insert(inner->getResult(0));
  });
  return traceToTensors(used.getArrayRef());
}

/// The most inputs that the fold will have.
static int64_t countReads(LinalgOp op) {
  return op.getNumDpsInputs() +
         llvm::count_if(findScalarOps(op), extractsScalar) +
         llvm::count_if(op.getDpsInitsMutable(), [&](OpOperand &output) {
           return getFoldedDims(op).empty() &&
                  op.payloadUsesValueFromOperand(&output);
         });
}

std::string importer::findUnsupported(LinalgOp op) {
  if (op.getNumDpsInits() == 0)
    return "it has no output";
  if (!op.hasPureTensorSemantics() && !op.hasPureBufferSemantics())
    return "it mixes tensors and memrefs";
  if (op.getNumLoops() > kMaxRank)
    return formatv("it has more than {0} loops", kMaxRank);
  if (countReads(op) > kMaxTuple || op.getNumDpsInits() > kMaxTuple)
    return formatv("it has more than {0} inputs or outputs", kMaxTuple);
  for (OpOperand &operand : op->getOpOperands())
    if (std::string reason = checkOperand(op, operand); !reason.empty())
      return reason;

  if (op.hasPureBufferSemantics() && !findScalarOps(op).empty())
    return "it mixes tensors and memrefs";

  std::string reason;
  op.getBlock()->walk([&](Operation *inner) {
    if (!isScalarOp(inner) && !extractsScalar(inner))
      reason = formatv("its body holds '{0}'", inner->getName());
  });
  visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
    if (reason.empty() && !isElementType(use->get().getType()) &&
        !extractsScalar(use->getOwner()) &&
        !matchPattern(use->get(), m_Constant()))
      reason = formatv("its body uses a {0}", use->get().getType());
  });
  return reason;
}

/// Since `outs` are only written, an earlier op's own will do as well as its
/// result, which may then go unused.
static Value skipWriters(Value output) {
  while (
      isa_and_nonnull<linalg::FillOp, FoldOpInterface>(output.getDefiningOp()))
    output = output.getDefiningOp<DestinationStyleOpInterface>()
                 .getTiedOpOperand(cast<OpResult>(output))
                 ->get();
  return output;
}

void importer::hoistExtractions(LinalgOp op) {
  op.getBlock()->walk([&](Operation *inner) {
    if (extractsScalar(inner))
      inner->moveBefore(op);
  });
}

Source::Source(LinalgOp op) : op(op), host(op), scalarOps(findScalarOps(op)) {
  for (OpOperand &output : op.getDpsInitsMutable()) {
    parts.outputs.push_back(skipWriters(output.get()));
    parts.indexingMaps.push_back(op.getMatchingIndexingMap(&output));
  }
  for (OpOperand *input : op.getDpsInputOperands())
    read(*input);
  for (Operation *extract : llvm::make_filter_range(scalarOps, extractsScalar))
    addInput(extract->getOperand(0),
             AffineMap::get(op.getNumLoops(), 0, op.getContext()),
             extract->getResult(0));
}

void Source::addInput(Value array, AffineMap map, Value element) {
  parts.indexingMaps.insert(parts.indexingMaps.begin() + parts.inputs.size(),
                            map);
  parts.inputs.push_back(array);
  arguments.push_back(element);
}

/// A fold takes the index 0 only in an extent of 1.
static Value sliceConstantDims(Emitter &host, Value array, AffineMap map) {
  auto type = cast<ShapedType>(array.getType());
  auto needsSlice = [&](int64_t dim) {
    return map.getResult(dim) == 0 && type.getDimSize(dim) != 1;
  };
  if (llvm::none_of(llvm::seq(type.getRank()), needsSlice))
    return array;
  SmallVector<OpFoldResult> zeros(type.getRank(), host.getIndexAttr(0)),
      ones(type.getRank(), host.getIndexAttr(1)), sizes = ones;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (!needsSlice(dim))
      sizes[dim] = linalg::createFoldedDimOp(host, host.getLoc(), array, dim);
  if (isa<TensorType>(type))
    return host.emit<tensor::ExtractSliceOp>(array, zeros, sizes, ones);
  return host.emit<memref::SubViewOp>(array, zeros, sizes, ones);
}

void Source::read(OpOperand &operand) {
  if (!isArray(operand.get()))
    return;
  AffineMap map = op.getMatchingIndexingMap(&operand);
  addInput(sliceConstantDims(host, operand.get(), map), map,
           op.getMatchingBlockArgument(&operand));
}

IRMapping Source::emitMap(Emitter &b, ValueRange elements,
                          function_ref<bool(Operation &)> wanted) {
  IRMapping copies;
  copies.map(arguments, elements);
  for (Operation *scalar : scalarOps)
    if (!extractsScalar(scalar))
      b.clone(*scalar, copies);
  for (OpOperand *input : op.getDpsInputOperands())
    if (!isArray(input->get()))
      copies.map(op.getMatchingBlockArgument(input),
                 copies.lookupOrDefault(input->get()));
  for (Operation &inner : op.getBlock()->without_terminator())
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      copies.map(index.getResult(),
                 b.emit<sweep::IndexOp>(b.getIndexType(), index.getDim()));
    else if (wanted(inner))
      b.clone(inner, copies);
  return copies;
}

Conversion Source::replaceWith(FoldOpInterface fold) {
  op->replaceAllUsesWith(fold->getResults());
  op->erase();
  return {fold, ""};
}

BodyBuilder
importer::makeBody(std::function<Values(Emitter &, ValueRange)> emit) {
  return [emit = std::move(emit)](OpBuilder &builder, Location loc,
                                  ValueRange arguments) {
    Emitter b(loc, builder);
    return emit(b, arguments);
  };
}
