//===- Draft.cpp - A fold that is being put together ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

#include "sweep/Dialect/Limits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

static ArrayRef<int64_t> getShape(Value array) {
  return cast<ShapedType>(array.getType()).getShape();
}

Draft::Draft(FoldOpInterface op) : op(op) {
  SmallVector<int64_t> shape = op.getStaticShape();
  SmallVector<int> spanning(shape.size()), dynamic(shape.size());
  for (OpOperand *operand : op.getShapedOperands()) {
    if (!op.isInput(*operand) && !op.isOutput(*operand))
      continue;
    SmallVector<AffineExpr> results;
    for (auto [dim, extent] : llvm::zip_equal(op.getIterationDims(*operand),
                                              getShape(operand->get()))) {
      bool mayRepeat = op.extrudes(*operand);
      if (dim == FoldOpInterface::kUnitDim ||
          (mayRepeat && extent == 1 && shape[dim] != 1)) {
        results.push_back(getAffineConstantExpr(0, op.getContext()));
        continue;
      }
      results.push_back(getAffineDimExpr(dim, op.getContext()));
      spanning[dim] += mayRepeat;
      dynamic[dim] += mayRepeat && ShapedType::isDynamic(extent);
      extrudes |= spanning[dim] > 1 && dynamic[dim] > 0;
    }
    (op.isInput(*operand) ? inputs : outputs)
        .push_back({operand->get(),
                    AffineMap::get(shape.size(), 0, results, op.getContext())});
  }

  auto copyOf = [](Region &region) -> BodyBuilder {
    return [&region](OpBuilder &builder, Location, ValueRange arguments) {
      return emitRegion(builder, region, arguments);
    };
  };
  parts = {.init = op.getInit(),
           .neutral = op.getNeutral(),
           .commutative = op.getCommutative(),
           .serial = op.getSerial(),
           .exclusive = op.getExclusive(),
           .reverse = op.getReverse(),
           .map = copyOf(op.getMap()),
           .combine = copyOf(op.getCombine()),
           .finalize = copyOf(op.getFinalize())};
}

unsigned Draft::addInput(const Access &access) {
  if (!llvm::is_contained(inputs, access))
    inputs.push_back(access);
  return llvm::find(inputs, access) - inputs.begin();
}

bool Draft::spans(AffineMap map) const {
  return llvm::all_of(llvm::enumerate(op.getStaticShape()), [&](auto extent) {
    return extent.value() == 1 || map.isFunctionOfDim(extent.index());
  });
}

bool Draft::followsNumPy() const {
  auto isAligned = [&](const Access &access) {
    int64_t first = op.getRank() - access.map.getNumResults();
    return first >= 0 &&
           llvm::all_of(
               llvm::enumerate(access.map.getResults()), [&](auto result) {
                 return result.value() == 0 ||
                        result.value().isFunctionOfDim(first + result.index());
               });
  };
  auto isPlainOutput = [&](const Access &access) {
    return access.map.getNumResults() == op.getRank()
               ? isAligned(access)
               : access.map.getNumOfZeroResults() == 0 &&
                     compressUnusedDims(access.map).isIdentity();
  };
  return llvm::all_of(inputs, isAligned) &&
         llvm::all_of(outputs, isPlainOutput);
}

bool Draft::isValid() const {
  auto indexedBy = [](ArrayRef<Access> accesses, int64_t dim) {
    return llvm::any_of(accesses, [&](const Access &access) {
      return access.map.isFunctionOfDim(dim);
    });
  };
  for (int64_t dim : llvm::seq(op.getRank())) {
    bool isKept = op.isScan() || !op.isFolded(dim);
    if (!indexedBy(inputs, dim) && (extrudes || op.isFolded(dim)))
      return false;
    if (llvm::any_of(outputs, [&](const Access &output) {
          return indexedBy(output, dim) != isKept;
        }))
      return false;
  }
  return inputs.size() <= kMaxTuple && outputs.size() <= kMaxTuple &&
         (!extrudes || followsNumPy());
}

FoldOpInterface Draft::build() {
  for (auto [accesses, arrays] :
       {std::pair{&inputs, &parts.inputs}, {&outputs, &parts.outputs}})
    for (const Access &access : *accesses) {
      arrays->push_back(access.array);
      if (!extrudes)
        parts.indexingMaps.push_back(access.map);
    }
  IRRewriter rewriter(op);
  FoldOpInterface built =
      op.isScan()
          ? FoldOpInterface(buildScan(rewriter, op.getLoc(), parts,
                                      op.getFoldedDims().front()))
          : buildReduce(rewriter, op.getLoc(), parts, op.getFoldedDims());
  built->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, built);
  return built;
}

Values fuse::emitRegion(OpBuilder &builder, Region &region,
                        ValueRange arguments, AffineMap dims) {
  if (region.empty())
    return arguments;
  IRMapping copies;
  copies.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    builder.clone(op, copies);
  if (dims)
    region.walk([&](IndexOp original) {
      auto copy = copies.lookup(original.getResult()).getDefiningOp<IndexOp>();
      if (auto dim = dyn_cast<AffineDimExpr>(dims.getResult(copy.getDim())))
        return copy.setDim(dim.getPosition());
      IRRewriter rewriter(copy);
      copies.map(original.getResult(),
                 rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(copy, 0));
    });
  return llvm::map_to_vector(
      region.front().getTerminator()->getOperands(),
      [&](Value value) { return copies.lookupOrDefault(value); });
}

bool fuse::isElementwise(FoldOpInterface op) {
  return op.getFoldedDims().empty() && op.getInit().empty();
}

bool fuse::usesIndices(FoldOpInterface op) {
  return op.getMap()
      .walk([](IndexOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

int fuse::countOps(FoldOpInterface op) {
  int count = 0;
  op->walk([&](Operation *inner) {
    count += !isa<FoldOpInterface, YieldOp>(inner);
  });
  return count;
}

bool fuse::fitTogether(FoldOpInterface first, FoldOpInterface second) {
  constexpr int kMaxOps = 256;
  return countOps(first) + countOps(second) <= kMaxOps;
}
