//===- Selection.cpp - Argmax and its kin, with their NaN rules -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A choice that NaN keeps from being associative is repaired around it, with a
// flag after its fields if the rule needs one.
//
//===----------------------------------------------------------------------===//

#include "Choice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;
using enum NanRule;

static Values selectEach(Emitter &b, Value condition, ValueRange ifTrue,
                         ValueRange ifFalse) {
  Values chosen;
  for (auto [first, second] : llvm::zip(ifTrue, ifFalse))
    chosen.push_back(arith::SelectOp::create(b, condition, first, second));
  return chosen;
}

namespace {
/// The flag means, for Skipped, that the accumulator started as NaN; and
/// otherwise that there was a NaN. For Stops, the fields are the choice among
/// the elements before it, and the key is NaN if there were none.
struct Selection : Operator {
  bool hasFlag() const {
    return rule != Associative && rule != SkippedAfterNumber;
  }
  Value isNan(Emitter &b, ValueRange tuple) const {
    Value key = tuple[choice.keys.front()];
    return b.createOrFold<arith::CmpFOp>(arith::CmpFPredicate::UNO, key, key);
  }
  Values withFlag(Emitter &b, Values tuple, bool marksNan) const {
    if (hasFlag())
      tuple.push_back(marksNan ? isNan(b, tuple)
                               : arith::ConstantIntOp::create(b, 0, 1));
    return tuple;
  }

  Values lift(Emitter &b, const IRMapping &copies) const override {
    Values tuple = llvm::map_to_vector(choice.candidates, [&](Value candidate) {
      return copies.lookupOrDefault(candidate);
    });
    return withFlag(b, tuple, rule != Skipped);
  }

  Values start(Emitter &b, ValueRange accumulators) const override {
    return withFlag(b, accumulators, convertsStart);
  }

  Values combine(Emitter &b, ValueRange earlier,
                 ValueRange later) const override;

  Values finish(Emitter &b, ValueRange partial) const override {
    Values tuple = partial.take_front(group.size());
    if (rule != Stops)
      return tuple;
    Value &key = tuple[choice.keys.front()];
    auto type = cast<FloatType>(key.getType());
    Value nan = arith::ConstantFloatOp::create(
        b, type, APFloat::getQNaN(type.getFloatSemantics()));
    key = arith::SelectOp::create(b, partial.back(), nan, key);
    return tuple;
  }

  Choice choice;
  NanRule rule = Associative;
};
} // namespace

Values Selection::combine(Emitter &b, ValueRange earlier,
                          ValueRange later) const {
  Values chosen = choice.emit(b, earlier.take_front(group.size()),
                              later.take_front(group.size()));
  switch (rule) {
  case Associative:
    return chosen;
  case SkippedAfterNumber:
    return selectEach(b, isNan(b, earlier), later, chosen);
  case Skipped:
    chosen = selectEach(b, isNan(b, earlier), later, chosen);
    chosen = selectEach(b, earlier.back(), earlier, chosen);
    break;
  case Stops: {
    unsigned key = choice.keys.front();
    chosen[key] =
        arith::SelectOp::create(b, isNan(b, later), earlier[key], chosen[key]);
    chosen = selectEach(b, earlier.back(), earlier, chosen);
    break;
  }
  case Restarts:
    chosen = selectEach(b, later.back(), later, chosen);
    break;
  }
  chosen.push_back(arith::OrIOp::create(b, earlier.back(), later.back()));
  return chosen;
}

static bool isNumber(Value value) {
  FloatAttr constant;
  return value && matchPattern(value, m_Constant(&constant)) &&
         !constant.getValue().isNaN();
}

Match sweep::importer::matchSelection(const Step &step, const Group &group,
                                    ArrayRef<Value> starts) {
  auto found = std::make_unique<Selection>();
  Choice &choice = found->choice;
  if (std::optional<Obstacle> obstacle = choice.parse(step, group))
    return {obstacle->loc, obstacle->reason};
  Location loc = choice.updates.front().getLoc();
  std::optional<Proof> proof = prove(choice);
  if (!proof)
    return {loc, "the choice is not known to be associative"};

  found->rule = proof->rule;
  if (proof->rule == Skipped || proof->rule == SkippedAfterNumber) {
    if (isNumber(starts[group[choice.keys.front()]]))
      found->rule = SkippedAfterNumber;
    else if (proof->rule == SkippedAfterNumber)
      return {loc, "the choice is not associative if it starts from NaN"};
  }
  found->group = group;
  llvm::append_range(found->fields, ValueRange(choice.updates).getTypes());
  if (found->hasFlag())
    found->fields.push_back(IntegerType::get(loc.getContext(), 1));
  found->commutes = proof->commutes;
  found->convertsStart = found->rule == Skipped || found->rule == Stops;
  return found;
}
