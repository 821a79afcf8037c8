//===- Chain.cpp - Giving several ops' workgroups the same rows -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

using namespace sweep::plan;

/// A block and the next one, which is on its way, fit in the first-level cache.
constexpr int64_t kBlockBytes = 16 << 10;
/// Rows that an op by itself would split stay whole, if they are enough to
/// share out and short enough for some cache.
constexpr int64_t kLeastWholeRows = 16, kLongestWholeRow = 1 << 20;

Kernel sweep::plan::getChainKernel(const Spec &spec) {
  return spec.foldedMask ? Kernel::Rows : Kernel::Columns;
}

/// Whether the link's steps take whole rows, one after another.
static bool walksRows(const Link &link, const Link &first, int64_t rowLength) {
  const Plan &plan = *link.plan;
  const int64_t *extents = link.problem->extents;
  bool paysWhole = plan.kept.count >= kLeastWholeRows &&
                   rowLength <= kLongestWholeRow &&
                   plan.folded.count <= kMaxChunkRuns;
  return plan.kernel == getChainKernel(*link.spec) &&
         (plan.chunks == 1 || paysWhole) && plan.keptInOrder &&
         std::equal(extents, extents + link.spec->rank,
                    first.problem->extents) &&
         (link.spec->foldedMask || rowLength % plan.kept.extents[0] == 0);
}

int64_t sweep::plan::sweep_plan_chain(const Link *links, int64_t count) {
  const Spec &spec = *links->spec;
  int64_t rowLength = 1, elementBytes = 1;
  for (int64_t dim = 0; dim < spec.rank; ++dim)
    if (spec.foldedMask >> dim & 1)
      rowLength *= links->problem->extents[dim];
  if (rowLength == 0 ||
      !std::all_of(links, links + count, [&](const Link &link) {
        return walksRows(link, *links, rowLength);
      }))
    return 0;

  for (int64_t operand = 0; operand < spec.numOperands; ++operand)
    if (spec.operands[operand].role == Role::Input &&
        links->plan->strides[operand].folded[0] != 0)
      elementBytes =
          std::max(elementBytes, spec.operands[operand].elementBytes);
  int64_t rows = links->plan->kept.count, rowBytes = rowLength * elementBytes;
  int64_t blockRows = std::max<int64_t>(1, kBlockBytes / rowBytes);
  int64_t groupBlocks = ceilDiv(links->plan->blockSteps, blockRows);
  for (int64_t number = 0; number < count; ++number) {
    Plan &plan = *links[number].plan;
    plan.blockSteps = blockRows * (plan.kept.count / rows);
    plan.chunks = 1;
    plan.chunkSteps = plan.folded.count;
    plan.blocks = ceilDiv(rows, blockRows);
    plan.groupBlocks = groupBlocks;
    plan.groups = ceilDiv(plan.blocks, groupBlocks);
    // The second op reads from the cache, so it can fetch the next block.
    plan.prefetchRows = 0;
    plan.prefetchBytes =
        number == 1 ? blockRows * rowBytes : spec.tuning.prefetchBytes;
  }
  return 1;
}
