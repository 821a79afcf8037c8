//===- WideOperator.cpp - The user's regions, with f64 partials -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WideOperator.h"

#include "sweep/Dialect/Sweep.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;
using reference::Tuple;

Type reference::widen(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(widen(vector.getElementType()));
  if (auto complex = dyn_cast<ComplexType>(type))
    return ComplexType::get(widen(complex.getElementType()));
  return isa<FloatType>(type) ? Float64Type::get(type.getContext()) : type;
}

Value reference::convert(Builder &b, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Type part = complex.getElementType();
    Value re = convert(b, complex::ReOp::create(b, value), part);
    Value im = convert(b, complex::ImOp::create(b, value), part);
    return complex::CreateOp::create(b, type, re, im);
  }
  if (getElementTypeOrSelf(type).isF64())
    return arith::ExtFOp::create(b, type, value);
  return arith::TruncFOp::create(b, type, value);
}

Tuple reference::convertAll(Builder &b, ValueRange values, TypeRange types) {
  Tuple converted;
  for (auto [value, type] : llvm::zip_equal(values, types))
    converted.push_back(convert(b, value, type));
  return converted;
}

Tuple reference::choose(Builder &b, Value condition,
                        function_ref<Tuple()> ifTrue,
                        function_ref<Tuple()> ifFalse) {
  return scf::IfOp::create(
             b, condition,
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifTrue()); },
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifFalse()); })
      .getResults();
}

Tuple reference::evaluate(Builder &b, Region &region, ValueRange arguments,
                          ValueRange coordinates) {
  if (region.empty())
    return arguments;
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    b.clone(op, mapping);
  region.walk([&](IndexOp index) {
    Value copy = mapping.lookup(index.getResult());
    copy.replaceAllUsesWith(coordinates[index.getDim()]);
    mapping.map(index.getResult(), coordinates[index.getDim()]);
    copy.getDefiningOp()->erase();
  });
  return llvm::map_to_vector(
      region.front().getTerminator()->getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}

/// Casts and constants mean what their types say, so they keep them.
static bool isArithmetic(Operation *op) {
  return isa_and_present<arith::ArithDialect, math::MathDialect,
                         complex::ComplexDialect>(op->getDialect()) &&
         !isa<CastOpInterface, complex::BitcastOp, math::IsNormalOp>(op) &&
         !op->hasTrait<OpTrait::ConstantLike>();
}

static Tuple evaluateWideIn(reference::Builder &b, Region &region,
                            IRMapping &wide) {
  using namespace reference;
  if (region.empty())
    return {};
  auto lookUp = [&](Value value) {
    return convert(b, wide.lookupOrDefault(value), widen(value.getType()));
  };
  for (Operation &op : region.front().without_terminator()) {
    if (auto branch = dyn_cast<scf::IfOp>(op)) {
      wide.map(
          op.getResults(),
          choose(
              b, lookUp(branch.getCondition()),
              [&] { return evaluateWideIn(b, branch.getThenRegion(), wide); },
              [&] { return evaluateWideIn(b, branch.getElseRegion(), wide); }));
      continue;
    }
    IRMapping operands;
    for (Value operand : op.getOperands())
      operands.map(operand, isArithmetic(&op) ? lookUp(operand)
                                              : convert(b, lookUp(operand),
                                                        operand.getType()));
    Operation *copy = b.clone(op, operands);
    for (Value result : copy->getResults())
      if (isArithmetic(&op))
        result.setType(widen(result.getType()));
    wide.map(op.getResults(), copy->getResults());
  }
  return llvm::map_to_vector(region.front().getTerminator()->getOperands(),
                             lookUp);
}

Tuple reference::evaluateWide(Builder &b, Region &region,
                              ValueRange arguments) {
  IRMapping wide;
  wide.map(region.getArguments(), arguments);
  return evaluateWideIn(b, region, wide);
}
