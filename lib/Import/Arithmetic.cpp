//===- Arithmetic.cpp - Sums, products and their kin ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each carried value must be `accumulator ⊕ term` for one associative ⊕. The
// update's term is then the element's field.
//
//===----------------------------------------------------------------------===//

#include "Operator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

static bool subtracts(Operation *op) {
  return isa<arith::SubFOp, arith::SubIOp, complex::SubOp>(op);
}

/// The associative op by which `op` takes a term into its operand `carried`.
static StringRef getJoin(Operation *op, unsigned carried) {
  if (isa<math::FmaOp>(op))
    return carried == 2 ? arith::AddFOp::getOperationName() : StringRef();
  if (subtracts(op) && carried == 0)
    return isa<arith::SubFOp>(op)   ? arith::AddFOp::getOperationName()
           : isa<arith::SubIOp>(op) ? arith::AddIOp::getOperationName()
                                    : complex::AddOp::getOperationName();
  bool isAssociative =
      isa<arith::AddFOp, arith::MulFOp, arith::AddIOp, arith::MulIOp,
          arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::MaxSIOp,
          arith::MaxUIOp, arith::MinSIOp, arith::MinUIOp, arith::MaximumFOp,
          arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp, complex::AddOp,
          complex::MulOp>(op);
  return isAssociative ? op->getName().getStringRef() : StringRef();
}

/// Null if upstream knows none.
static TypedAttr getNeutral(Operation *op) {
  Type type = op->getResult(0).getType();
  Builder b(op->getContext());
  if (isa<arith::AddIOp, arith::SubIOp, arith::XOrIOp>(op))
    return b.getZeroAttr(type);
  if (!type.isIntOrFloat())
    return {};
  // Adding +0 would turn -0 into +0.
  if (isa<arith::AddFOp, arith::SubFOp, math::FmaOp>(op))
    return b.getFloatAttr(type, -0.0);
  return arith::getNeutralElement(op).value_or(TypedAttr());
}

static bool convertsFloat(Operation *op) {
  auto narrowing = dyn_cast<arith::TruncFOp>(op);
  return narrowing ? !narrowing.getRoundingmode() : isa<arith::ExtFOp>(op);
}

namespace {
struct Arithmetic : Operator {
  Arithmetic(const Step &step, unsigned number)
      : step(step), update(step.updates[number]),
        ops(step.getCarriedOps(update)) {
    group = {number};
  }

  /// The original's flags may not hold for the new grouping.
  Value emitJoin(Emitter &b, Value earlier, Value later) const {
    return b
        .OpBuilder::create(b.getLoc(), b.getStringAttr(join), {earlier, later},
                           later.getType())
        ->getResult(0);
  }

  Value emitOwnTerm(Emitter &b, Operation *op, const IRMapping &copies) const {
    auto operand = [&](unsigned number) {
      return copies.lookupOrDefault(op->getOperand(number));
    };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](math::FmaOp) {
          return arith::MulFOp::create(b, operand(0), operand(1));
        })
        .Case(
            [&](arith::SubFOp) { return arith::NegFOp::create(b, operand(1)); })
        .Case([&](complex::SubOp) {
          return complex::NegOp::create(b, operand(1));
        })
        .Case([&](arith::SubIOp) {
          Value zero = arith::ConstantOp::create(b, getNeutral(op));
          return arith::SubIOp::create(b, zero, operand(1));
        })
        .Default([&](Operation *) {
          return operand(step.isCarried(op->getOperand(0)));
        });
  }

  Values lift(Emitter &b, const IRMapping &copies) const override {
    if (join.empty())
      return {copies.lookupOrDefault(update)};
    // The accumulator itself has none.
    DenseMap<Value, Value> terms;
    auto termOrNeutral = [&](Value carried) -> Value {
      Value term = terms.lookup(carried);
      return term ? term : arith::ConstantOp::create(b, neutral);
    };
    for (Operation *op : ops) {
      Value term = terms.lookup(*llvm::find_if(
          op->getOperands(), [&](Value v) { return step.isCarried(v); }));
      if (auto mask = dyn_cast<arith::SelectOp>(op)) {
        Value ifTrue = termOrNeutral(mask.getTrueValue());
        term = arith::SelectOp::create(
            b, copies.lookupOrDefault(mask.getCondition()), ifTrue,
            termOrNeutral(mask.getFalseValue()));
      } else if (!convertsFloat(op)) {
        Value own = emitOwnTerm(b, op, copies);
        term = term ? emitJoin(b, term, own) : own;
      }
      terms[op->getResult(0)] = term;
    }
    return {terms.lookup(update)};
  }

  Values combine(Emitter &b, ValueRange earlier,
                 ValueRange later) const override {
    return {join.empty() ? later[0] : emitJoin(b, earlier[0], later[0])};
  }

  Values start(Emitter &b, ValueRange accumulators) const override {
    if (!convertsStart)
      return accumulators;
    return {b.createOrFold<arith::ExtFOp>(fields[0], accumulators[0])};
  }

  Values finish(Emitter &b, ValueRange partial) const override {
    if (!convertsStart)
      return partial;
    return {arith::TruncFOp::create(b, update.getType(), partial[0])};
  }

  const Step &step;
  Value update;
  SetVector<Operation *> ops;
  /// Empty if each element replaces the accumulator.
  StringRef join;
  TypedAttr neutral;
};
} // namespace

Match sweep::importer::matchArithmetic(const Step &step, unsigned accumulator) {
  auto found = std::make_unique<Arithmetic>(step, accumulator);
  Type own = found->update.getType(), working = own;
  for (Operation *op : found->ops) {
    auto carried = llvm::filter_to_vector(
        llvm::seq(op->getNumOperands()), [&](unsigned number) {
          return step.isCarried(op->getOperand(number));
        });
    if (convertsFloat(op) ||
        (isa<arith::SelectOp>(op) && llvm::equal(carried, ArrayRef{1U, 2U})))
      continue;
    StringRef name = op->getName().getStringRef();
    StringRef join = carried.size() == 1 ? getJoin(op, carried[0]) : "";
    if (join.empty())
      return {op->getLoc(),
              "'" + name +
                  "' takes the accumulator in a way that is not known "
                  "to be associative"};
    if (!found->join.empty() && join != found->join)
      return {op->getLoc(), "the accumulator passes through both '" +
                                found->join + "' and '" + name + "'"};
    if (!found->join.empty() && op->getResult(0).getType() != working)
      return {op->getLoc(), "the accumulator changes its type"};
    found->join = join;
    found->neutral = getNeutral(op);
    working = op->getResult(0).getType();
  }
  if (found->join.empty() && step.isCarried(found->update))
    return {found->update.getLoc(), "the accumulator takes in no element"};

  // Rounding to the accumulator's type after each step is left out, as it is
  // for a plain sum of f16. Any other rounding is the body's own doing.
  for (Operation *op : found->ops) {
    Type type = op->getResult(0).getType();
    if (convertsFloat(op) && type != own &&
        (type != working || isa<arith::TruncFOp>(op)))
      return {op->getLoc(), "the accumulator is rounded on its way"};
    if (isa<arith::SelectOp>(op) && !found->neutral)
      return {op->getLoc(),
              "'" + found->join + "' has no neutral element for this mask"};
  }
  found->fields = {working};
  found->commutes = !found->join.empty();
  found->convertsStart = working != own;
  return found;
}
