//===- Step.cpp - A linalg body, seen as one step of a fold ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Step.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::importer;

SetVector<Value> sweep::importer::getUsedValues(Operation &op) {
  SetVector<Value> used(llvm::from_range, op.getOperands());
  getUsedValuesDefinedAbove(op.getRegions(), used);
  return used;
}

Step::Step(Block &body)
    : body(body), updates(body.getTerminator()->getOperands()),
      accumulators(body.getArguments().take_back(updates.size())) {
  for (Operation &op : body.without_terminator()) {
    uint32_t own = 0;
    for (Value value : getUsedValues(op))
      own |= getSources(value);
    sources[&op] = own;
  }
}

uint32_t Step::getSources(Value value) const {
  auto found = llvm::find(accumulators, value);
  return found == accumulators.end() ? sources.lookup(value.getDefiningOp())
                                     : 1U << (found - accumulators.begin());
}

SmallVector<Group> Step::getGroups() const {
  SmallVector<uint32_t> masks;
  for (auto [number, update] : llvm::enumerate(updates)) {
    uint32_t own = getSources(update) | 1U << number, merged = own;
    for (uint32_t mask : masks)
      merged |= mask & own ? mask : 0;
    llvm::erase_if(masks, [&](uint32_t mask) { return mask & own; });
    masks.push_back(merged);
  }
  return llvm::map_to_vector(masks, [&](uint32_t mask) -> Group {
    return llvm::filter_to_vector(
        llvm::seq<unsigned>(updates.size()),
        [&](unsigned number) { return mask >> number & 1; });
  });
}

SetVector<Operation *> Step::getCarriedOps(Value update) const {
  DenseSet<Operation *> needed = {update.getDefiningOp()};
  SmallVector<Operation *> backwards;
  for (Operation &op : llvm::reverse(body.without_terminator())) {
    if (!needed.contains(&op) || !isCarried(op))
      continue;
    backwards.push_back(&op);
    for (Value value : getUsedValues(op))
      needed.insert(value.getDefiningOp());
  }
  return {backwards.rbegin(), backwards.rend()};
}
