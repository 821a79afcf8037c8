//===- Fold.cpp - One op, as the schedules see it -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fold.h"

#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sweep;
using plan::Role;

bool sweep::sweepsColumns(plan::Kernel kernel) {
  return llvm::is_contained({plan::Kernel::Columns, plan::Kernel::NestedColumns,
                             plan::Kernel::Packed, plan::Kernel::Transposed,
                             plan::Kernel::StridedColumns},
                            kernel);
}

Fold::Fold(Emitter &host, FoldOpInterface op, const Capabilities &capabilities)
    : op(op), capabilities(capabilities), fields(getAccumulatorTypes(op)) {
  readOperands(host);

  llvm::SmallSetVector<int64_t, 4> indexed;
  op.getMap().walk([&](IndexOp index) { indexed.insert(index.getDim()); });
  for (int64_t dim : indexed) {
    SmallVector<Val> strides(extents.size(), host.i64(0));
    strides[dim] = host.i64(1);
    operands.push_back(
        {Role::Index, host.getIndexType(), {}, host.i64(0), strides, dim});
  }

  // A reverse scan is a forward scan of flipped views.
  if (op.getReverse()) {
    int64_t dim = op.getFoldedDims().front();
    for (Operand &operand : operands) {
      Val &stride = operand.strides[dim];
      operand.start = operand.start + (extents[dim] - 1) * stride;
      stride = stride * -1;
    }
  }

  keptRank = countDims(Axis::Kept);
  foldedRank = countDims(Axis::Folded);
  spec.groupSize = capabilities.groupSize;
  spec.subgroupSize = capabilities.subgroupSize;
  spec.tuning = capabilities.tuning;
  spec.rank = extents.size();
  for (int64_t dim : op.getFoldedDims())
    spec.foldedMask |= int64_t{1} << dim;
  spec.isScan = op.isScan();
  spec.looksBack =
      op.isScan() && capabilities.isSimt() && capabilities.forwardProgress;
  spec.commutative = isCommutative(op);
  spec.isTuple = fields.size() > 1;
  spec.direction = op.getReverse() ? -1 : 1;
  for (const Operand &operand : operands)
    spec.operands[spec.numOperands++] = {
        operand.role,
        operand.role == Role::Index ? 0 : getStorageBytes(operand.type),
        spansEveryDim(operand)};
  chooseTiles(*this);
}

void Fold::readOperands(Emitter &host) {
  SmallVector<int64_t> shape = op.getStaticShape();
  for (int64_t extent : shape)
    extents.push_back(host.i64(ShapedType::isStatic(extent) ? extent : 1));

  for (OpOperand *use : op.getShapedOperands()) {
    Value memref = use->get();
    auto layout = host.emit<memref::ExtractStridedMetadataOp>(memref);
    Operand operand;
    operand.role = op.isInput(*use)    ? Role::Input
                   : op.isOutput(*use) ? Role::Output
                                       : Role::Init;
    operand.source = use->getOperandNumber();
    operand.type = cast<MemRefType>(memref.getType()).getElementType();
    operand.anchor = host.getAlignedAddress(memref);
    operand.start = host.toI64(layout.getConstifiedMixedOffset());
    if (!operand.start.getConstant()) {
      operand.anchor = getAddress(operand);
      operand.start = host.i64(0);
    }

    operand.strides.assign(shape.size(), host.i64(0));
    for (auto [dim, size, step] : llvm::zip_equal(
             op.getIterationDims(*use), layout.getConstifiedMixedSizes(),
             layout.getConstifiedMixedStrides())) {
      if (dim == FoldOpInterface::kUnitDim)
        continue;
      Val extent = host.toI64(size), stride = host.toI64(step);
      Val isUnit = extent.equals(1);
      operand.strides[dim] = host.select(isUnit, host.i64(0), stride);
      if (ShapedType::isDynamic(shape[dim]) && operand.role != Role::Init)
        extents[dim] = host.select(isUnit, extents[dim], extent);
    }
    operands.push_back(operand);
  }
}

Val Fold::getAddress(const Operand &operand) const {
  return operand.anchor + operand.start * getStorageBytes(operand.type);
}

bool Fold::mayAdvance(const Operand &operand, Axis axis) const {
  return llvm::any_of(llvm::enumerate(operand.strides), [&](auto stride) {
    return op.isFolded(stride.index()) == (axis == Axis::Folded) &&
           stride.value().getConstant() != 0;
  });
}

bool Fold::spansEveryDim(const Operand &operand) const {
  return operand.role != Role::Index && operand.role != Role::Init &&
         llvm::all_of(llvm::zip_equal(operand.strides, extents), [](auto dim) {
           auto [stride, extent] = dim;
           return stride.getConstant() != 0 || extent.getConstant() == 1;
         });
}

bool Fold::alwaysMerge(int64_t outer, int64_t inner) const {
  auto advances = [](const Operand &operand, int64_t dim) {
    return operand.strides[dim].getConstant() != 0;
  };
  auto merges = [&](const Operand &operand) {
    if (!advances(operand, outer) && !advances(operand, inner))
      return true;
    if (operand.role == Role::Index)
      return false;
    OpOperand &use = op->getOpOperand(operand.source);
    auto type = cast<MemRefType>(use.get().getType());
    SmallVector<int64_t> dims = op.getIterationDims(use);
    auto *pair = llvm::adjacent_find(
        dims, [&](int64_t a, int64_t b) { return a == outer && b == inner; });
    if (pair == dims.end() || !type.getLayout().isIdentity())
      return false;
    // A dynamic extent could be extruded at run time, by another input's.
    return llvm::all_of(ArrayRef(pair, 2), [&](const int64_t &dim) {
      bool alone = operand.role == Role::Input &&
                   llvm::count_if(operands, [&](const Operand &other) {
                     return other.role == Role::Input && advances(other, dim);
                   }) == 1;
      return advances(operand, dim) &&
             (alone || !op.extrudes(use) ||
              !type.isDynamicDim(&dim - dims.begin()));
    });
  };
  return llvm::all_of(operands, merges);
}

int64_t Fold::countDims(Axis axis) const {
  int64_t count = 0, previous = -1;
  for (auto [dim, extent] : llvm::enumerate(extents)) {
    if (op.isFolded(dim) != (axis == Axis::Folded) || extent.getConstant() == 1)
      continue;
    count += previous < 0 || !alwaysMerge(previous, dim);
    previous = dim;
  }
  return count;
}

std::optional<plan::Problem> Fold::getStaticProblem() const {
  plan::Problem problem = {};
  bool isStatic = true;
  auto read = [&](ArrayRef<Val> values, int64_t *constants) {
    for (Val value : values) {
      isStatic &= value.getConstant().has_value();
      *constants++ = value.getConstant().value_or(0);
    }
  };
  read(extents, problem.extents);
  for (auto [operand, layout] : llvm::zip(operands, problem.operands)) {
    int64_t start = 0;
    read(operand.start, &start);
    read(operand.strides, layout.strides);
    layout.address = start * getStorageBytes(operand.type);
  }
  return isStatic ? std::optional(problem) : std::nullopt;
}
