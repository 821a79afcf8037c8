//===- ErrorBound.cpp - How far a correct kernel may stray ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/checking.md states the bound that this file computes.
//
//===----------------------------------------------------------------------===//

#include "ErrorBound.h"

#include "sweep/Dialect/OperatorAnalysis.h"
#include "sweep/Reference/Reference.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace sweep;
using namespace sweep::reference;

bool sweep::hasErrorBound(FoldOpInterface op) {
  return llvm::any_of(op->getRegions(), rounds);
}

/// Null for integers.
static FloatType getFloatType(Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  return dyn_cast<FloatType>(complex ? complex.getElementType()
                                     : getElementTypeOrSelf(type));
}

static double getEpsilon(Type type) {
  return std::ldexp(
      1.0, 1 - static_cast<int>(getFloatType(type).getFPMantissaWidth()));
}

static double getTolerance(FoldOpInterface op, unsigned field) {
  Value yielded = op.getCombine().front().getTerminator()->getOperand(field);
  FloatType type = getFloatType(yielded.getType());
  Operation *last = yielded.getDefiningOp();
  bool plain = isa_and_nonnull<arith::AddFOp, arith::MulFOp>(last) &&
               llvm::all_of(last->getOperands(), [](Value operand) {
                 return isa<BlockArgument>(operand) && operand.hasOneUse();
               });
  return type.isF64()            ? 1e-10
         : type.isF32() || plain ? 1e-5
                                 : 16 * getEpsilon(type);
}

/// No blocking helps a product: each of its roundings reaches the result whole.
static bool multiplies(Region &combine) {
  bool found = false;
  combine.walk([&](Operation *op) {
    found |= isa<arith::MulFOp, arith::DivFOp, complex::MulOp, complex::DivOp,
                 math::FmaOp>(op);
  });
  return found;
}

static Value constant(reference::Builder &b, double value) {
  return arith::ConstantOp::create(b, b.getF64FloatAttr(value));
}

static Value scale(reference::Builder &b, Value value, Value factor) {
  if (isa<VectorType>(value.getType()))
    factor = vector::BroadcastOp::create(b, value.getType(), factor);
  return arith::MulFOp::create(b, value, factor);
}

static Value getMagnitude(reference::Builder &b, Value value) {
  if (!isa<ComplexType>(value.getType()))
    return math::AbsFOp::create(b, value);
  Value re = getMagnitude(b, complex::ReOp::create(b, value));
  Value im = getMagnitude(b, complex::ImOp::create(b, value));
  return arith::AddFOp::create(b, re, im);
}

static Value shift(reference::Builder &b, Value value, Value amount) {
  if (!isa<ComplexType>(value.getType()))
    return arith::AddFOp::create(b, value, amount);
  Value both = complex::CreateOp::create(b, value.getType(), amount, amount);
  return complex::AddOp::create(b, value, both);
}

static Value getDistance(reference::Builder &b, Value x, Value y) {
  x = convert(b, x, widen(x.getType()));
  y = convert(b, y, x.getType());
  return getMagnitude(b, isa<ComplexType>(x.getType())
                             ? Value(complex::SubOp::create(b, x, y))
                             : Value(arith::SubFOp::create(b, x, y)));
}

Tuple reference::getMagnitudes(Builder &b, ValueRange fields) {
  Tuple magnitudes;
  for (Value field : fields)
    if (getFloatType(field.getType()))
      magnitudes.push_back(getMagnitude(b, field));
  return magnitudes;
}

Tuple reference::addErrorBound(Builder &b, FoldOpInterface op,
                               ValueRange outputs, ValueRange fields,
                               ValueRange magnitudes, Value count,
                               Value slack) {
  Value growth = constant(b, 1);
  if (multiplies(op.getCombine())) {
    Value root = math::SqrtOp::create(
        b, arith::SIToFPOp::create(b, b.getF64Type(), count));
    growth = arith::MaxNumFOp::create(b, growth,
                                      scale(b, root, constant(b, 1. / 32)));
  }

  // `finalize` may call a math library that differs from the reference's.
  Tuple wide, bounds;
  for (Value output : outputs) {
    Type type = output.getType();
    wide.push_back(convert(b, output, widen(type)));
    double ulps = !rounds(op.getFinalize()) ? 0 : 4;
    bounds.push_back(getFloatType(type)
                         ? scale(b, getMagnitude(b, wide.back()),
                                 constant(b, ulps * getEpsilon(type)))
                         : Value());
  }

  // Each field's error reaches the outputs through `finalize`.
  SmallVector<Type> types = op.getPartialTypes();
  for (auto [position, field] : llvm::enumerate(fields)) {
    if (!getFloatType(field.getType()))
      continue;
    Value tolerance = scale(b, growth, constant(b, getTolerance(op, position)));
    Value rounding = scale(b, getMagnitude(b, field),
                           constant(b, getEpsilon(types[position])));
    Value error = arith::AddFOp::create(
        b, scale(b, magnitudes.front(), tolerance), rounding);
    magnitudes = magnitudes.drop_front();

    // Away from zero, where a narrow type's values are furthest apart.
    if (!isa<ComplexType>(field.getType()))
      error = math::CopySignOp::create(b, error, field);
    Tuple moved = fields;
    moved[position] = shift(b, field, scale(b, error, slack));
    Tuple others = evaluate(b, op.getFinalize(), convertAll(b, moved, types));
    for (auto [bound, output, other] : llvm::zip_equal(bounds, outputs, others))
      if (bound)
        bound = arith::AddFOp::create(b, bound, getDistance(b, output, other));
  }

  for (auto [output, bound] : llvm::zip_equal(wide, bounds))
    if (bound)
      output = shift(b, output, scale(b, bound, slack));
  return convertAll(b, wide, outputs.getTypes());
}
