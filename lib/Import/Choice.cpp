//===- Choice.cpp - A body that only compares and chooses -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Choice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

static bool isExtremum(Operation *op) {
  return isa_and_nonnull<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
                         arith::MinNumFOp, arith::MaxSIOp, arith::MinSIOp,
                         arith::MaxUIOp, arith::MinUIOp>(op);
}

/// The values that `op` gives one of.
static ValueRange getAlternatives(Operation *op) {
  if (isa_and_nonnull<arith::SelectOp>(op))
    return op->getOperands().drop_front();
  return isExtremum(op) ? op->getOperands() : ValueRange();
}

/// The first value that `update` may be, other than a carried one.
static Value findCandidate(const Step &step, Value update) {
  SetVector<Value> reached;
  reached.insert(update);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (!step.isCarried(reached[next]))
      return reached[next];
    reached.insert_range(getAlternatives(reached[next].getDefiningOp()));
  }
  return {};
}

/// Whether `op` orders integers by their signs. Empty if it orders none.
static std::optional<bool> ordersSigned(Operation *op) {
  using enum arith::CmpIPredicate;
  if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    if (llvm::is_contained({eq, ne}, compare.getPredicate()))
      return std::nullopt;
    return llvm::is_contained({slt, sle, sgt, sge}, compare.getPredicate());
  }
  if (isa<arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(op))
    return isa<arith::MaxSIOp, arith::MinSIOp>(op);
  return std::nullopt;
}

namespace {
/// Gives each value its kind: a field's number, or kCondition.
class Parser {
public:
  explicit Parser(Choice &choice) : choice(choice) {}

  static constexpr int kCondition = -1, kOther = -2;
  int getKind(Value value);

  DenseMap<Value, int> kinds;
  /// The first value that is of no kind.
  Value culprit;

private:
  int classify(Operation *op);
  int getCommonKind(ValueRange pair) {
    int first = getKind(pair[0]);
    return first == getKind(pair[1]) ? first : kOther;
  }

  Choice &choice;
  DenseMap<int, bool> signs;
};
} // namespace

int Parser::getKind(Value value) {
  if (auto known = kinds.find(value); known != kinds.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  int kind = op ? classify(op) : kOther;
  if (kind != kOther)
    choice.ops.push_back(op);
  else if (!culprit)
    culprit = value;
  return kinds[value] = kind;
}

int Parser::classify(Operation *op) {
  bool givesCondition = op->getResult(0).getType().isInteger(1);
  if (isa<arith::ConstantOp>(op))
    return givesCondition ? kCondition : kOther;
  if (isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
    return getCommonKind(op->getOperands()) == kCondition ? kCondition : kOther;
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return getKind(select.getCondition()) == kCondition
               ? getCommonKind(getAlternatives(op))
               : kOther;
  if (!isExtremum(op) && !isa<arith::CmpFOp, arith::CmpIOp>(op))
    return kOther;

  Type type = op->getOperand(0).getType();
  int field = getCommonKind(op->getOperands());
  if (field < 0 || !type.isIntOrIndexOrFloat())
    return kOther;
  // The proof knows one order for each field.
  if (std::optional<bool> sign = ordersSigned(op);
      sign && signs.try_emplace(field, *sign).first->second != *sign)
    return kOther;
  if (isa<FloatType>(type))
    choice.keys.insert(field);
  return isExtremum(op) ? field : kCondition;
}

std::optional<Obstacle> Choice::parse(const Step &step, const Group &group) {
  Parser parser(*this);
  for (auto [field, number] : llvm::enumerate(group)) {
    accumulators.push_back(step.accumulators[number]);
    updates.push_back(step.updates[number]);
    candidates.push_back(findCandidate(step, updates.back()));
    parser.kinds[accumulators.back()] = field;
    if (!candidates.back() ||
        !parser.kinds.try_emplace(candidates.back(), field).second)
      return Obstacle{updates.back().getLoc(),
                      "accumulator " + std::to_string(number) +
                          " is tied to another, and is not a choice between "
                          "itself and an element"};
  }
  for (auto [field, update] : llvm::enumerate(updates))
    if (parser.getKind(update) != static_cast<int>(field))
      return Obstacle{(parser.culprit ? parser.culprit : update).getLoc(),
                      "a choice depends on more than how each accumulator "
                      "compares with its element"};
  return std::nullopt;
}

Values Choice::emit(Emitter &b, ValueRange earlier, ValueRange later) const {
  IRMapping copies;
  copies.map(accumulators, earlier);
  copies.map(candidates, later);
  for (Operation *op : ops)
    b.clone(*op, copies);
  return llvm::map_to_vector(
      updates, [&](Value update) { return copies.lookup(update); });
}
