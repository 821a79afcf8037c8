//===- FoldBuilder.cpp - Building reduce and scan ops ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/FoldBuilder.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;

/// Gives the types that the region yields. An absent one passes its arguments
/// on.
static SmallVector<Type> buildRegion(OpBuilder &builder, Location loc,
                                     Region &region, const BodyBuilder &body,
                                     ArrayRef<Type> arguments) {
  if (!body)
    return llvm::to_vector(arguments);
  OpBuilder::InsertionGuard guard(builder);
  Block *block = builder.createBlock(
      &region, {}, arguments, SmallVector<Location>(arguments.size(), loc));
  auto yield =
      YieldOp::create(builder, loc, body(builder, loc, block->getArguments()));
  // Regions are often put together from others, of which parts go unused.
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
    if (isOpTriviallyDead(&op))
      op.erase();
  return llvm::to_vector(yield.getOperandTypes());
}

static void dropIfIdentity(Region &region) {
  if (!region.empty() && llvm::hasSingleElement(region.front()) &&
      llvm::equal(region.getArguments(), region.front().back().getOperands()))
    region.getBlocks().clear();
}

template <typename OpTy, typename... Own>
static OpTy buildFold(OpBuilder &builder, Location loc, const FoldParts &parts,
                      Own... own) {
  auto op =
      OpTy::create(builder, loc,
                   llvm::filter_to_vector(ValueRange(parts.outputs).getTypes(),
                                          llvm::IsaPred<TensorType>),
                   parts.inputs, parts.outputs, parts.init, parts.neutral,
                   parts.indexingMaps.empty()
                       ? ArrayAttr()
                       : builder.getAffineMapArrayAttr(parts.indexingMaps),
                   parts.commutative, own...);
  SmallVector<Type> fields =
      buildRegion(builder, loc, op.getMap(), parts.map,
                  llvm::map_to_vector(parts.inputs, [](Value input) {
                    return getElementTypeOrSelf(input);
                  }));
  SmallVector<Type> both(fields);
  llvm::append_range(both, fields);
  buildRegion(builder, loc, op.getCombine(), parts.combine, both);
  buildRegion(builder, loc, op.getFinalize(), parts.finalize, fields);
  dropIfIdentity(op.getMap());
  dropIfIdentity(op.getFinalize());
  return op;
}

ReduceOp sweep::buildReduce(OpBuilder &builder, Location loc,
                            const FoldParts &parts, ArrayRef<int64_t> dims) {
  return buildFold<ReduceOp>(builder, loc, parts, dims, parts.serial);
}

ScanOp sweep::buildScan(OpBuilder &builder, Location loc,
                        const FoldParts &parts, int64_t dim) {
  return buildFold<ScanOp>(builder, loc, parts, static_cast<uint64_t>(dim),
                           parts.exclusive, parts.reverse);
}

SmallVector<Value> sweep::keepLater(OpBuilder &, Location,
                                    ValueRange partials) {
  return partials.drop_front(partials.size() / 2);
}
