//===- FoldVerifier.cpp - Verifying reduce and scan -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each step may rely on those before it.
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/Limits.h"
#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace sweep;

static bool isArray(Type type) { return isa<TensorType, BaseMemRefType>(type); }

static Type getElementType(Type type) {
  return isArray(type) ? cast<ShapedType>(type).getElementType() : type;
}

static SmallVector<Type> getElementTypes(ValueRange values) {
  return llvm::map_to_vector(values.getTypes(), getElementType);
}

static LogicalResult verifyOperands(FoldOpInterface op) {
  ArrayAttr maps = op.getIndexingMapsAttr();
  bool outputsSpan = maps && !maps.empty() && op.getFoldedDims().empty();
  for (auto [name, count, least] :
       {std::tuple{"inputs", op.getInputs().size(), outputsSpan ? 0U : 1U},
        {"outputs", op.getOutputs().size(), 1U}})
    if (count < least || count > kMaxTuple)
      return op.emitOpError() << "has " << count << ' ' << name
                              << ", but takes " << least << " to " << kMaxTuple;

  bool onTensors = isa<TensorType>(op.getOutputs().front().getType());
  for (OpOperand *operand : op.getShapedOperands()) {
    auto type = cast<ShapedType>(operand->get().getType());
    // First, since finding a memref's strides is slow at a high rank.
    if (type.getRank() > kMaxRank)
      return op.emitOpError()
             << op.describe(*operand) << " has rank " << type.getRank()
             << ", but the limit is " << kMaxRank;
    if (isa<TensorType>(type) != onTensors)
      return op.emitOpError()
             << "mixes tensors and memrefs: " << op.describe(*operand) << " is "
             << type;
    if (!isElementType(type.getElementType()))
      return op.emitOpError()
             << op.describe(*operand) << " has elements of "
             << type.getElementType() << "; expected " << kElementTypes;
    if (auto memref = dyn_cast<MemRefType>(type); memref && !memref.isStrided())
      return op.emitOpError() << op.describe(*operand) << " is not strided";
  }
  return success();
}

// Upstream's test refuses more results than dimensions, even if some are 0.
bool sweep::isFoldIndexingMap(AffineMap map) {
  return map.getNumSymbols() == 0 && map.getNumResults() <= kMaxRank &&
         map.dropZeroResults().isProjectedPermutation();
}

static LogicalResult verifyIndexingMaps(FoldOpInterface op) {
  ArrayAttr maps = op.getIndexingMapsAttr();
  if (!maps)
    return success();
  size_t inputs = op.getInputs().size();
  if (maps.size() != inputs && maps.size() != inputs + op.getOutputs().size())
    return op.emitOpError()
           << "has " << maps.size()
           << " indexing maps; expected one for each input, then optionally "
              "one for each output";

  for (auto [map, operand] :
       llvm::zip(maps.getAsValueRange<AffineMapAttr>(), op->getOpOperands())) {
    int64_t rank = cast<ShapedType>(operand.get().getType()).getRank();
    if (map.getNumDims() != op.getRank() || map.getNumResults() != rank)
      return op.emitOpError()
             << "indexing map of " << op.describe(operand) << " must go from "
             << op.getRank() << " dimensions to " << rank;
    if (!isFoldIndexingMap(map))
      return op.emitOpError() << "indexing map of " << op.describe(operand)
                              << " is not a projected permutation";
  }
  return success();
}

static LogicalResult verifyDims(FoldOpInterface op) {
  int64_t rank = op.getRank();
  if (rank > kMaxRank)
    return op.emitOpError()
           << "has rank " << rank << ", but the limit is " << kMaxRank;
  SmallVector<int64_t> dims = op.getFoldedDims();
  for (int64_t dim : dims) {
    if (dim < 0 || dim >= rank)
      return op.emitOpError()
             << "dimension " << dim << " is out of range for rank " << rank;
    if (llvm::count(dims, dim) > 1)
      return op.emitOpError() << "lists dimension " << dim << " twice";
  }
  return success();
}

static LogicalResult verifyRanks(FoldOpInterface op) {
  int64_t rank = op.getRank(), kept = rank - op.getFoldedDims().size();
  size_t numMaps =
      op.getIndexingMapsAttr() ? op.getIndexingMapsAttr().size() : 0;
  SmallVector<bool> spanned(rank, false);
  for (OpOperand *operand : op.getShapedOperands()) {
    int64_t own = cast<ShapedType>(operand->get().getType()).getRank();
    bool isOutput = op.isOutput(*operand);
    bool mapped = op.isInput(*operand) || operand->getOperandNumber() < numMaps;
    bool dropsDims = isOutput ? own == kept && !op.isScan() : own <= kept;
    if (!mapped && own != rank && !dropsDims) {
      InFlightDiagnostic error = op.emitOpError()
                                 << op.describe(*operand) << " has rank " << own
                                 << "; expected " << rank;
      if (kept != rank && !(isOutput && op.isScan()))
        error << " or " << kept;
      return error;
    }

    SmallVector<int64_t> dims = op.getIterationDims(*operand);
    for (int64_t dim : llvm::seq(rank)) {
      bool indexed = llvm::is_contained(dims, dim);
      if (isOutput && indexed != (op.isScan() || !op.isFolded(dim)))
        return op.emitOpError() << "indexing map of " << op.describe(*operand)
                                << (indexed ? " uses reduced" : " omits")
                                << " dimension " << dim;
      spanned[dim] |= indexed && (isOutput || op.isInput(*operand));
    }
  }
  if (auto *missing = llvm::find(spanned, false); missing != spanned.end())
    return op.emitOpError() << "has no operand that gives dimension "
                            << missing - spanned.begin() << " its extent";
  return success();
}

static LogicalResult verifyExtents(FoldOpInterface op) {
  SmallVector<int64_t> shape = op.getStaticShape();
  for (OpOperand *operand : op.getShapedOperands()) {
    auto type = cast<ShapedType>(operand->get().getType());
    for (auto [position, dim, extent] :
         llvm::enumerate(op.getIterationDims(*operand), type.getShape())) {
      int64_t expected = dim == FoldOpInterface::kUnitDim ? 1 : shape[dim];
      if (ShapedType::isDynamic(extent) || ShapedType::isDynamic(expected) ||
          extent == expected || (extent == 1 && op.extrudes(*operand)))
        continue;
      return op.emitOpError()
             << op.describe(*operand) << " has extent " << extent
             << " along its dimension " << position << "; expected " << expected
             << (op.extrudes(*operand) && expected != 1 ? " or 1" : "");
    }
  }
  return success();
}

static LogicalResult verifyScalarOps(FoldOpInterface op, Region &region,
                                     StringRef name) {
  WalkResult result = region.walk<WalkOrder::PreOrder>([&](Operation *inner) {
    if (isScalarOp(inner))
      return WalkResult::advance();
    InFlightDiagnostic error =
        inner->emitOpError()
        << "cannot appear in '" << name
        << "', which holds only scalar ops, scf.if and cf.assert";
    error.attachNote(op.getLoc()) << "in this " << op->getName();
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// An absent region passes its arguments on.
static LogicalResult verifyRegion(FoldOpInterface op, Region &region,
                                  StringRef name, ArrayRef<Type> arguments,
                                  ArrayRef<Type> yielded) {
  if (region.empty()) {
    if (arguments == yielded)
      return success();
    return op.emitOpError() << "needs a '" << name << "' region to turn ("
                            << arguments << ") into (" << yielded << ")";
  }
  if (!llvm::equal(region.getArgumentTypes(), arguments))
    return op.emitOpError()
           << "'" << name << "' takes (" << TypeRange(region.getArgumentTypes())
           << "); expected (" << arguments << ")";
  Operation *yield = region.front().getTerminator();
  if (!isa<YieldOp>(yield))
    return yield->emitOpError()
           << "cannot end '" << name << "'; use sweep.yield";
  if (!llvm::equal(yield->getOperandTypes(), yielded))
    return yield->emitOpError()
           << "gives (" << TypeRange(yield->getOperandTypes()) << "), but '"
           << name << "' must give (" << yielded << ")";
  return verifyScalarOps(op, region, name);
}

static LogicalResult verifyPartial(FoldOpInterface op) {
  SmallVector<Type> fields = op.getPartialTypes();
  if (fields.empty() || fields.size() > kMaxTuple)
    return op.emitOpError() << "'combine' yields " << fields.size()
                            << " fields, but a partial has 1 to " << kMaxTuple;
  int64_t bytes = 0;
  for (Type field : fields) {
    if (!isElementType(field))
      return op.emitOpError()
             << "'combine' yields " << field << "; expected " << kElementTypes;
    bytes += getStorageBytes(field);
  }
  if (bytes > kMaxPartialBytes)
    return op.emitOpError() << "has a partial of " << bytes
                            << " bytes, but the limit is " << kMaxPartialBytes;

  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  if (!op.getInit().empty() &&
      (getElementTypes(op.getInit()) != fields ||
       llvm::any_of(op.getInit().getTypes(), isUnranked)))
    return op.emitOpError() << "'init' must hold (" << fields
                            << "), as scalars or one for each slice";
  if (!op.getNeutral().empty() &&
      !llvm::equal(op.getNeutral().getTypes(), fields))
    return op.emitOpError()
           << "'neutral' must be the scalars (" << fields << ")";
  if (op.getExclusive() && op.getInit().empty() && op.getNeutral().empty())
    return op.emitOpError() << "is exclusive, so it needs 'init' or 'neutral' "
                               "for its first output";
  if (op.getSerial() && (op.getInit().empty() || op.getCommutative()))
    return op.emitOpError()
           << "is serial, so it needs 'init' and cannot be 'commutative'";

  SmallVector<Type> both(fields);
  llvm::append_range(both, fields);
  return failure(
      failed(verifyRegion(op, op.getCombine(), "combine", both, fields)) ||
      failed(verifyRegion(op, op.getMap(), "map",
                          getElementTypes(op.getInputs()), fields)) ||
      failed(verifyRegion(op, op.getFinalize(), "finalize", fields,
                          getElementTypes(op.getOutputs()))));
}

static LogicalResult verifyIndices(FoldOpInterface op) {
  WalkResult result = op.getMap().walk([&](IndexOp index) -> WalkResult {
    if (index.getDimAttr().getInt() < op.getRank())
      return success();
    return index.emitOpError() << "dimension " << index.getDim()
                               << " is out of range for rank " << op.getRank();
  });
  return failure(result.wasInterrupted());
}

/// A kernel receives them as arguments, unless they are constants.
static LogicalResult verifyCaptures(FoldOpInterface op) {
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(op->getRegions(), captures);
  for (Value value : captures)
    if (!isElementType(value.getType()) && !matchPattern(value, m_Constant()))
      return op.emitOpError() << "uses a value of " << value.getType()
                              << " from outside; expected " << kElementTypes;
  return success();
}

static LogicalResult verifyFold(FoldOpInterface op) {
  for (auto step :
       {verifyOperands, verifyPartial, verifyIndexingMaps, verifyDims,
        verifyRanks, verifyExtents, verifyIndices, verifyCaptures})
    if (failed(step(op)))
      return failure();
  return success();
}

LogicalResult ReduceOp::verifyRegions() { return verifyFold(*this); }

LogicalResult ScanOp::verifyRegions() { return verifyFold(*this); }

LogicalResult IndexOp::verify() {
  auto fold = (*this)->getParentOfType<FoldOpInterface>();
  if (!fold || !fold.getMap().isAncestor((*this)->getParentRegion()))
    return emitOpError() << "must be in the 'map' region of a reduce or scan";
  return success();
}
