//===- ChoiceProof.cpp - Proving a choice associative ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A choice sees only how its values compare, and associativity involves three
// tuples. So three values of each field stand for all of them, once NaN and a
// second zero are added for the floats that it compares.
//
//===----------------------------------------------------------------------===//

#include "Choice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

constexpr double kKeys[] = {NAN, -1, -0.0, 0, 1}, kOthers[] = {0, 1, 2};
/// Enough for a key and four other fields. The proof takes its cube in steps.
constexpr size_t kMaxTuples = 405;

static double evaluate(Operation *op, ArrayRef<double> operands) {
  auto real = [&](int number) { return APFloat(operands[number]); };
  auto bits = [&](int number) { return APInt(8, operands[number]); };
  using namespace arith;
  return TypeSwitch<Operation *, double>(op)
      .Case([](ConstantOp constant) {
        return cast<BoolAttr>(constant.getValue()).getValue();
      })
      .Case([&](SelectOp) { return operands[operands[0] != 0 ? 1 : 2]; })
      .Case([&](AndIOp) { return operands[0] != 0 && operands[1] != 0; })
      .Case([&](OrIOp) { return operands[0] != 0 || operands[1] != 0; })
      .Case([&](XOrIOp) { return operands[0] != operands[1]; })
      .Case([&](CmpFOp compare) {
        return applyCmpPredicate(compare.getPredicate(), real(0), real(1));
      })
      .Case([&](CmpIOp compare) {
        return applyCmpPredicate(compare.getPredicate(), bits(0), bits(1));
      })
      .Case(
          [&](MaxNumFOp) { return maxnum(real(0), real(1)).convertToDouble(); })
      .Case(
          [&](MinNumFOp) { return minnum(real(0), real(1)).convertToDouble(); })
      .Case<MaximumFOp, MaxSIOp, MaxUIOp>(
          [&](auto) { return maximum(real(0), real(1)).convertToDouble(); })
      .Default(
          [&](auto) { return minimum(real(0), real(1)).convertToDouble(); });
}

namespace {
/// The choice's result for each pair of tuples. A tuple's number has a digit
/// for each field.
class Table {
public:
  explicit Table(const Choice &choice) : choice(choice) {
    for (unsigned field : llvm::seq(choice.updates.size())) {
      places.push_back(size);
      size = std::min(size * getSamples(field).size(), kMaxTuples + 1);
    }
    if (size <= kMaxTuples)
      for (size_t pair : llvm::seq(size * size))
        results.push_back(compute(pair / size, pair % size));
  }

  size_t size = 1;
  size_t operator()(size_t earlier, size_t later) const {
    return results[earlier * size + later];
  }
  /// `tuple`, with NaN for its one key.
  size_t withNan(size_t tuple) const {
    unsigned key = choice.keys.front();
    return tuple - getDigit(tuple, key) * places[key];
  }

private:
  ArrayRef<double> getSamples(unsigned field) const {
    return choice.keys.contains(field) ? ArrayRef(kKeys) : ArrayRef(kOthers);
  }
  size_t getDigit(size_t tuple, unsigned field) const {
    return tuple / places[field] % getSamples(field).size();
  }
  size_t compute(size_t earlier, size_t later) const;

  const Choice &choice;
  SmallVector<size_t> places;
  std::vector<uint16_t> results;
};
} // namespace

size_t Table::compute(size_t earlier, size_t later) const {
  llvm::SmallDenseMap<Value, double, 32> values;
  for (unsigned field : llvm::seq(places.size())) {
    ArrayRef<double> samples = getSamples(field);
    values[choice.accumulators[field]] = samples[getDigit(earlier, field)];
    values[choice.candidates[field]] = samples[getDigit(later, field)];
  }
  for (Operation *op : choice.ops) {
    auto operands = llvm::map_to_vector(
        op->getOperands(), [&](Value value) { return values.lookup(value); });
    values[op->getResult(0)] = evaluate(op, operands);
  }
  size_t tuple = 0;
  for (auto [field, update] : llvm::enumerate(choice.updates)) {
    double value = values.lookup(update);
    ArrayRef<double> samples = getSamples(field);
    const double *found = llvm::find_if(samples, [&](double sample) {
      return std::isnan(value) ||
             (sample == value && std::signbit(sample) == std::signbit(value));
    });
    tuple += (found - samples.begin()) * places[field];
  }
  return tuple;
}

static bool holdsForPairs(ArrayRef<size_t> lefts, ArrayRef<size_t> rights,
                          function_ref<bool(size_t, size_t)> holds) {
  return llvm::all_of(lefts, [&](size_t l) {
    return llvm::all_of(rights, [&](size_t r) { return holds(l, r); });
  });
}

std::optional<Proof> sweep::importer::prove(const Choice &choice) {
  Table table(choice);
  if (table.size > kMaxTuples)
    return std::nullopt;
  auto associates = [&](ArrayRef<size_t> tuples) {
    return holdsForPairs(tuples, tuples, [&](size_t a, size_t b) {
      return llvm::all_of(tuples, [&](size_t c) {
        return table(table(a, b), c) == table(a, table(b, c));
      });
    });
  };
  auto all = llvm::to_vector(llvm::seq(table.size));
  if (associates(all))
    return Proof{NanRule::Associative,
                 holdsForPairs(all, all, [&](size_t l, size_t r) {
                   return table(l, r) == table(r, l);
                 })};
  if (choice.keys.size() != 1)
    return std::nullopt;

  SmallVector<size_t> nans, numbers;
  for (size_t tuple : all)
    (table.withNan(tuple) == tuple ? nans : numbers).push_back(tuple);
  if (!associates(numbers))
    return std::nullopt;
  auto keeps = [&](size_t l, size_t r) { return table(l, r) == l; };
  auto takes = [&](size_t l, size_t r) { return table(l, r) == r; };
  auto spoils = [&](size_t l, size_t r) {
    return table(l, r) == table.withNan(l);
  };
  bool nanStays = holdsForPairs(nans, all, keeps);
  if (holdsForPairs(numbers, nans, keeps))
    return Proof{nanStays ? NanRule::Skipped : NanRule::SkippedAfterNumber,
                 false};
  if (nanStays && holdsForPairs(numbers, nans, spoils))
    return Proof{NanRule::Stops, false};
  if (holdsForPairs(all, nans, takes) && holdsForPairs(nans, all, takes))
    return Proof{NanRule::Restarts, false};
  return std::nullopt;
}
