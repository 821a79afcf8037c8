//===- Reduction.cpp - Linalg ops that reduce -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Init.h"
#include "sweep/Dialect/ElementTypes.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

using Operators = SmallVector<std::unique_ptr<Operator>>;

static Match matchGroup(const Step &step, const Group &group,
                        ArrayRef<Value> starts) {
  if (group.size() > 1)
    return matchSelection(step, group, starts);
  Match sum = matchArithmetic(step, group.front());
  bool compares = llvm::any_of(step.getCarriedOps(step.updates[group.front()]),
                               llvm::IsaPred<arith::CmpFOp, arith::CmpIOp>);
  return sum.found || !compares ? std::move(sum)
                                : matchSelection(step, group, starts);
}

/// Finds an operator for each group, or the first obstacle.
static std::optional<Obstacle> regroup(const Step &step, ArrayRef<Value> starts,
                                       Operators &operators) {
  for (Operation &op : step.body.without_terminator())
    if (step.isCarried(op) && !isMemoryEffectFree(&op))
      return Obstacle{op.getLoc(), "an assertion reads the accumulator"};
  for (const Group &group : step.getGroups()) {
    Match match = matchGroup(step, group, starts);
    if (!match.found)
      return match.obstacle;
    operators.push_back(std::move(match.found));
  }
  return std::nullopt;
}

/// The partial is the operators' fields, side by side.
static void addRegions(Source &source, const Step &step,
                       const Operators &operators) {
  source.parts.map = makeBody([&](Emitter &b, ValueRange elements) {
    IRMapping copies = source.emitMap(
        b, elements, [&](Operation &op) { return !step.isCarried(op); });
    Values partial;
    for (const auto &own : operators)
      partial.append(own->lift(b, copies));
    return partial;
  });
  source.parts.combine = makeBody([&](Emitter &b, ValueRange both) {
    Values partial;
    for (const auto &own : operators) {
      size_t first = partial.size(), count = own->fields.size();
      partial.append(own->combine(b, both.slice(first, count),
                                  both.slice(both.size() / 2 + first, count)));
    }
    return partial;
  });
  source.parts.finalize = makeBody([&](Emitter &b, ValueRange partial) {
    Values outputs(step.updates.size());
    for (const auto &own : operators) {
      Values finished = own->finish(b, partial.take_front(own->fields.size()));
      for (auto [number, value] : llvm::zip_equal(own->group, finished))
        outputs[number] = value;
      partial = partial.drop_front(own->fields.size());
    }
    return outputs;
  });
}

static void report(InFlightDiagnostic diagnostic, const Obstacle &obstacle) {
  diagnostic << obstacle.reason;
  diagnostic.attachNote(obstacle.loc) << "see this part of the body";
}

Conversion importer::convertReduction(linalg::LinalgOp op, bool strict) {
  Step step(*op.getBlock());
  Init init(op);
  Operators operators;
  std::optional<Obstacle> obstacle =
      regroup(step, init.getScalars(), operators);
  if (obstacle && strict) {
    report(emitError(op.getLoc(), "this body cannot be regrouped: "),
           *obstacle);
    return {};
  }
  if (obstacle) {
    operators.clear();
    operators.push_back(makeSerial(step));
  }
  SmallVector<Type> fields;
  for (const auto &own : operators)
    fields.append(own->fields);
  if (!fitsPartial(fields))
    return {{}, "its state exceeds the limits of a partial"};
  if (obstacle)
    report(emitRemark(op.getLoc(),
                      "this body runs in order, one thread for each output: "),
           *obstacle);

  Source source(op);
  for (const auto &own : operators)
    source.parts.init.append(init.emit(source.host, *own));
  source.parts.serial = obstacle.has_value();
  source.parts.commutative =
      llvm::all_of(operators, [](const auto &own) { return own->commutes; });
  addRegions(source, step, operators);
  Conversion conversion = source.replaceWith(
      buildReduce(source.host, op.getLoc(), source.parts, getFoldedDims(op)));
  init.finish(conversion.fold);
  return conversion;
}
