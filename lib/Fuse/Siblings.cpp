//===- Siblings.cpp - Merging reductions of one source --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fusions.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/OperatorAnalysis.h"

using namespace mlir;
using namespace sweep;
using namespace sweep::fuse;

/// Any other would slow its sibling down.
static bool isPlainReduction(FoldOpInterface op) {
  return !op.isScan() && !op.getSerial() && !op.getFoldedDims().empty() &&
         llvm::none_of(op->getRegions(), mayTrap);
}

/// Whether their extents are equal, whatever those turn out to be.
static bool shareSpace(const Draft &first, const Draft &second) {
  if (first.op.getRank() != second.op.getRank() ||
      !llvm::all_of(llvm::seq(first.op.getRank()), [&](int64_t dim) {
        return first.op.isFolded(dim) == second.op.isFolded(dim);
      }))
    return false;
  if (first.extrudes || second.extrudes)
    return first.extrudes && second.extrudes && first.inputs == second.inputs;
  return llvm::any_of(second.inputs, [&](const Access &input) {
    return llvm::is_contained(first.inputs, input) && first.spans(input.map) &&
           second.spans(input.map);
  });
}

static FoldOpInterface merge(FoldOpInterface first, FoldOpInterface second,
                             Motion &motion) {
  Draft draft(first), other(second);
  SmallVector<Type> fields = first.getPartialTypes();
  size_t own = fields.size();
  fields.append(second.getPartialTypes());
  if (!shareSpace(draft, other) || !fitsPartial(fields) ||
      !fitTogether(first, second))
    return {};

  FoldParts &parts = draft.parts;
  if (!parts.init.empty() || !other.parts.init.empty()) {
    // A neutral element serves as an init.
    if (parts.init.empty())
      parts.init = parts.neutral;
    parts.init.append(other.parts.init.empty() ? other.parts.neutral
                                               : other.parts.init);
    if (parts.init.size() != fields.size())
      return {};
  }
  parts.neutral.append(other.parts.neutral);
  if (parts.neutral.size() != fields.size())
    parts.neutral.clear();
  parts.commutative = isCommutative(first) && isCommutative(second);
  auto positions = llvm::map_to_vector(
      other.inputs, [&](const Access &input) { return draft.addInput(input); });
  draft.outputs.append(other.outputs);
  if (!draft.isValid() || !motion.hoist(second, first, /*throughInputs=*/false))
    return {};

  // Each region is the two originals side by side.
  auto pair = [&](unsigned region, OpBuilder &builder, ValueRange forFirst,
                  ValueRange forSecond) {
    Values both = emitRegion(builder, first->getRegion(region), forFirst);
    both.append(emitRegion(builder, second->getRegion(region), forSecond));
    return both;
  };
  parts.map = [&](OpBuilder &builder, Location, ValueRange elements) {
    return pair(first.getMap().getRegionNumber(), builder,
                elements.take_front(first.getInputs().size()),
                llvm::map_to_vector(positions,
                                    [&](unsigned at) { return elements[at]; }));
  };
  parts.combine = [&](OpBuilder &builder, Location, ValueRange partials) {
    Values sides[2];
    for (auto [at, field] : llvm::enumerate(partials))
      sides[at % fields.size() >= own].push_back(field);
    return pair(first.getCombine().getRegionNumber(), builder, sides[0],
                sides[1]);
  };
  parts.finalize = [&](OpBuilder &builder, Location, ValueRange partial) {
    return pair(first.getFinalize().getRegionNumber(), builder,
                partial.take_front(own), partial.drop_front(own));
  };
  FoldOpInterface built = draft.build();
  first->replaceAllUsesWith(
      built->getResults().take_front(first->getNumResults()));
  second->replaceAllUsesWith(
      built->getResults().take_back(second->getNumResults()));
  second.erase();
  first.erase();
  return built;
}

FoldOpInterface fuse::fuseAsSibling(FoldOpInterface op, Motion &motion) {
  if (!isPlainReduction(op))
    return {};
  SetVector<FoldOpInterface> earlier;
  for (Value input : op.getInputs())
    for (Operation *user : input.getUsers())
      if (auto other = dyn_cast<FoldOpInterface>(user);
          other && other->getBlock() == op->getBlock() &&
          other->isBeforeInBlock(op))
        earlier.insert(other);
  // The nearest has the fewest ops in the way. A few bound the search.
  constexpr size_t kMaxTries = 8;
  auto candidates = earlier.takeVector();
  llvm::sort(candidates,
             [](Operation *a, Operation *b) { return b->isBeforeInBlock(a); });
  for (FoldOpInterface other : ArrayRef(candidates).take_front(kMaxTries))
    if (isPlainReduction(other))
      if (FoldOpInterface built = merge(other, op, motion))
        return built;
  return {};
}
