//===- Serial.cpp - A body that runs as it stands -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The fields are the accumulators, then what the carried ops need of an
// element. `combine` takes the first from the left and the rest from the right.
//
//===----------------------------------------------------------------------===//

#include "Operator.h"
#include "Scalars.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

namespace {
struct Serial : Operator {
  explicit Serial(const Step &step) : step(step) {
    for (Operation &op : step.body)
      if (step.isCarried(op) || &op == step.body.getTerminator())
        for (Value value : getUsedValues(op))
          if (!step.isCarried(value) && (value.getParentBlock() == &step.body ||
                                         !traceToTensors(value).empty()))
            needed.insert(value);
    group = llvm::to_vector(llvm::seq<unsigned>(step.updates.size()));
    llvm::append_range(fields, step.updates.getTypes());
    llvm::append_range(fields, ValueRange(needed.getArrayRef()).getTypes());
  }

  Values lift(Emitter &b, const IRMapping &copies) const override {
    Values partial = b.zeros(step.updates.getTypes());
    for (Value value : needed)
      partial.push_back(copies.lookup(value));
    return partial;
  }

  Values start(Emitter &b, ValueRange accumulators) const override {
    Values partial = accumulators;
    partial.append(b.zeros(ArrayRef(fields).take_back(needed.size())));
    return partial;
  }

  Values combine(Emitter &b, ValueRange earlier,
                 ValueRange later) const override {
    IRMapping copies;
    copies.map(step.accumulators, earlier);
    copies.map(needed, later.take_back(needed.size()));
    for (Operation &op : step.body.without_terminator())
      if (step.isCarried(op))
        b.clone(op, copies);
    Values partial = llvm::map_to_vector(step.updates, [&](Value update) {
      return copies.lookupOrDefault(update);
    });
    llvm::append_range(partial, later.take_back(needed.size()));
    return partial;
  }

  Values finish(Emitter &, ValueRange partial) const override {
    return partial.take_front(group.size());
  }

  const Step &step;
  SetVector<Value> needed;
};
} // namespace

std::unique_ptr<Operator> sweep::importer::makeSerial(const Step &step) {
  return std::make_unique<Serial>(step);
}
