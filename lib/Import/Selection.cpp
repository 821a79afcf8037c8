//===- Selection.cpp - Argmax and its kin, with their NaN rules -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A choice that NaN keeps from being associative is repaired around it, with a
// mark after its fields if the rule needs one.
//
//===----------------------------------------------------------------------===//

#include "Choice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;
using enum NanRule;

static Value isNan(Emitter &b, Value value) {
  return arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, value, value);
}

namespace {
/// The mark is a NaN if there was one: for Skipped, at the start; otherwise,
/// anywhere. It has the key's type, which vectors move faster than a flag. For
/// Stops, the fields are the choice among the elements before the NaN, and the
/// key is NaN if there were none.
struct Selection : Operator {
  bool hasMark() const {
    return rule != Associative && rule != SkippedAfterNumber;
  }

  Values start(Emitter &, ValueRange accumulators) const override {
    Values tuple = accumulators;
    if (hasMark())
      tuple.push_back(accumulators[choice.keys.front()]);
    return tuple;
  }

  Values lift(Emitter &b, const IRMapping &copies) const override {
    Values tuple =
        start(b, llvm::map_to_vector(choice.candidates, [&](Value candidate) {
                return copies.lookupOrDefault(candidate);
              }));
    if (rule == Skipped)
      tuple.back() = b.zeros(fields.back()).front();
    return tuple;
  }

  Values combine(Emitter &b, ValueRange earlier,
                 ValueRange later) const override;

  Values finish(Emitter &b, ValueRange partial) const override {
    Values tuple = partial.take_front(group.size());
    if (rule == Stops) {
      Value &key = tuple[choice.keys.front()], mark = partial.back();
      key = arith::SelectOp::create(b, isNan(b, mark), mark, key);
    }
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
  if (rule == Associative)
    return chosen;
  auto ifNan = [&](Value tested, ValueRange instead) {
    return b.selectEach(b.wrap(isNan(b, tested)),
                        instead.take_front(chosen.size()), chosen);
  };
  unsigned key = choice.keys.front();
  if (rule == Restarts) {
    chosen.push_back(earlier.back());
    return ifNan(later.back(), later);
  }
  if (rule == Stops)
    chosen[key] = arith::SelectOp::create(b, isNan(b, later[key]), earlier[key],
                                          chosen[key]);
  else
    chosen = ifNan(earlier[key], later);
  if (!hasMark())
    return chosen;
  chosen.push_back(later.back());
  return ifNan(earlier.back(), earlier);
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
  if (found->hasMark())
    found->fields.push_back(choice.updates[choice.keys.front()].getType());
  found->commutes = proof->commutes;
  return found;
}
