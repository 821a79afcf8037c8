//===- Dataflow.cpp - Who writes and reads an array -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dataflow.h"

#include "sweep/Support/Effects.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

/// For each dimension of `op`'s source, its result's that matches, or 0. Null
/// unless `op` only adds or drops unit dimensions.
static AffineMap matchUnitReshape(Operation *op) {
  using Groups = std::optional<SmallVector<ReassociationIndices, 4>>;
  Groups groups =
      TypeSwitch<Operation *, Groups>(op)
          .Case<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
                memref::ExpandShapeOp, memref::CollapseShapeOp>(
              [](auto reshape) { return reshape.getReassociationIndices(); })
          .Default(std::nullopt);
  if (!groups)
    return {};
  auto source = cast<ShapedType>(op->getOperand(0).getType()),
       result = cast<ShapedType>(op->getResult(0).getType());
  bool expands = result.getRank() > source.getRank();
  Builder b(op->getContext());
  SmallVector<AffineExpr> dims(source.getRank(), b.getAffineConstantExpr(0));
  for (auto [collapsed, group] : llvm::enumerate(*groups)) {
    auto wide = llvm::filter_to_vector(group, [&](int64_t dim) {
      return (expands ? result : source).getDimSize(dim) != 1;
    });
    if (wide.size() > 1)
      return {};
    int64_t expanded = wide.empty() ? group.front() : wide.front();
    dims[expands ? collapsed : expanded] =
        b.getAffineDimExpr(expands ? expanded : collapsed);
  }
  return AffineMap::get(result.getRank(), 0, dims, b.getContext());
}

Access fuse::skipUnitReshapes(Access access) {
  while (Operation *op = access.array.getDefiningOp()) {
    AffineMap source = matchUnitReshape(op);
    if (!source || !isFoldIndexingMap(source))
      break;
    access = {op->getOperand(0), source.compose(access.map)};
  }
  return access;
}

Value fuse::getWritten(FoldOpInterface op, unsigned output) {
  return op->getNumResults() ? op->getResult(output) : op.getOutputs()[output];
}

/// Fails if a memref may have another writer.
static LogicalResult collectUses(Value array, bool isView,
                                 Intermediate &found) {
  bool isBuffer = isa<MemRefType>(array.getType());
  for (OpOperand &use : array.getUses()) {
    Operation *user = use.getOwner();
    auto fold = dyn_cast<FoldOpInterface>(user);
    if (matchUnitReshape(user)) {
      if (failed(collectUses(user->getResult(0), /*isView=*/true, found)))
        return failure();
    } else if (fold && fold.isInput(use)) {
      found.reads.push_back(&use);
    } else if (isBuffer && fold && fold.isOutput(use)) {
      if (found.writer || isView)
        return failure();
      found.writer = fold;
      found.output = use.getOperandNumber() - fold.getInputs().size();
    } else if (!isa<memref::DeallocOp>(user)) {
      found.hasOtherUses = true;
      if (isBuffer && !fold && !isa<memref::DimOp, memref::LoadOp>(user))
        return failure();
    }
  }
  return success();
}

std::optional<Intermediate> fuse::findIntermediate(Value array,
                                                   Operation *reader) {
  Intermediate found = {array.getDefiningOp<FoldOpInterface>(), 0, {}};
  if (found.writer)
    found.output = cast<OpResult>(array).getResultNumber();
  else if (!array.getDefiningOp<memref::AllocOp>())
    return std::nullopt;
  if (failed(collectUses(array, /*isView=*/false, found)) || !found.writer ||
      found.writer->getBlock() != reader->getBlock() ||
      !found.writer->isBeforeInBlock(reader))
    return std::nullopt;
  return found;
}

void fuse::eraseUnusedViews(Value array) {
  for (Operation *user : llvm::to_vector(array.getUsers())) {
    if (!matchUnitReshape(user))
      continue;
    eraseUnusedViews(user->getResult(0));
    if (user->use_empty())
      user->erase();
  }
}

void fuse::eraseIfUnused(Value array) {
  eraseUnusedViews(array);
  Operation *maker = array.getDefiningOp();
  auto discards = [&](OpOperand &use) {
    auto fold = dyn_cast<FoldOpInterface>(use.getOwner());
    return fold ? fold.isOutput(use) && fold.getOutputs().size() == 1
                : isa<memref::DeallocOp>(use.getOwner());
  };
  if (isa_and_nonnull<memref::AllocOp>(maker) &&
      llvm::all_of(array.getUses(), discards))
    for (Operation *user : llvm::to_vector(array.getUsers()))
      user->erase();
  if (maker && isOpTriviallyDead(maker))
    maker->erase();
}

bool Motion::mayOverlap(Value a, Value b, FoldOpInterface merged) {
  if (!isa<MemRefType>(a.getType()) || aliases.alias(a, b).isNo())
    return false;
  return !checkedOverlap || merged.isScan() || isElementwise(merged) ||
         memref::skipViewLikeOps(cast<MemrefValue>(a)) ==
             memref::skipViewLikeOps(cast<MemrefValue>(b));
}

/// Whether an op between `first` and `last` may write or free `array`.
bool Motion::isDisturbed(Value array, bool byReads, Operation *first,
                         Operation *last) {
  if (!isa<MemRefType>(array.getType()))
    return false;
  for (Operation *op = first->getNextNode(); op != last; op = op->getNextNode())
    if (mayDisturb(op, array, byReads, aliases))
      return true;
  return false;
}

bool Motion::canSink(FoldOpInterface producer, FoldOpInterface reader) {
  return llvm::none_of(producer.getInputs(), [&](Value input) {
    return isDisturbed(input, /*byReads=*/false, producer, reader) ||
           llvm::any_of(reader.getOutputs(), [&](Value output) {
             return mayOverlap(input, output, reader);
           });
  });
}

static bool hoistDefinition(Value value, Operation *limit) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != limit->getBlock() || op->isBeforeInBlock(limit))
    return true;
  if (op->getNumRegions() != 0 || !(isPure(op) || isa<memref::AllocOp>(op)) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return hoistDefinition(operand, limit);
      }))
    return false;
  op->moveBefore(limit);
  return true;
}

bool Motion::hoist(FoldOpInterface later, FoldOpInterface earlier,
                   bool throughInputs) {
  SetVector<Value> needed;
  getUsedValuesDefinedAbove(later->getRegions(), needed);
  for (OpOperand &own : later->getOpOperands()) {
    if (throughInputs && later.isInput(own))
      continue;
    bool writes = later.isOutput(own);
    if (isDisturbed(own.get(), writes, earlier, later))
      return false;
    for (OpOperand *other : earlier.getShapedOperands())
      if ((writes || earlier.isOutput(*other)) &&
          mayOverlap(own.get(), other->get(), earlier))
        return false;
    needed.insert(own.get());
  }
  return llvm::all_of(
      needed, [&](Value value) { return hoistDefinition(value, earlier); });
}
