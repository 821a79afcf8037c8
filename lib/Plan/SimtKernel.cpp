//===- SimtKernel.cpp - Choosing a kernel on a GPU ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <numeric>

using namespace sweep::plan;

static bool isAligned(const Spec &spec, const Problem &problem,
                      const Plan &plan, int64_t operand, bool alongFolded,
                      int64_t lanes) {
  const Plan::Operand &strides = plan.strides[operand];
  int64_t step = alongFolded ? strides.folded[0] : strides.kept[0];
  int64_t bytes = spec.operands[operand].elementBytes;
  if (step == 0 || spec.operands[operand].role == Role::Index)
    return true;
  // A backward vector ends at the element that it starts from.
  uint64_t bits = problem.operands[operand].address + (step < 0 ? bytes : 0);
  for (int64_t dim = !alongFolded; dim < plan.kept.rank; ++dim)
    bits |= strides.kept[dim] * bytes;
  for (int64_t dim = alongFolded; dim < plan.folded.rank; ++dim)
    bits |= strides.folded[dim] * bytes;
  return bits % std::min<int64_t>(16, lanes * bytes) == 0;
}

static bool fitsVectors(const Spec &spec, const Problem &problem,
                        const Plan &plan, Kernel kernel, bool alongFolded) {
  if (!hasUnitStrides(spec, plan, kernel, alongFolded))
    return false;
  int64_t lanes = getTile(spec, kernel).lanes;
  int64_t extent = (alongFolded ? plan.folded : plan.kept).extents[0];
  if (extent < lanes || (kernel != Kernel::Rows && extent % lanes != 0))
    return false;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand)
    if (!isAligned(spec, problem, plan, operand, alongFolded, lanes))
      return false;
  return true;
}

namespace {
/// The problem as slabs, of rows, of contiguous columns.
struct Slabs {
  int64_t rows, columns;
  /// In every staged operand the rows are adjacent, and so are the slabs.
  bool denseRows, denseSlabs;
};
} // namespace

static Slabs findSlabs(const Spec &spec, const Plan &plan, bool alongFolded) {
  int64_t slabDim = !alongFolded;
  Slabs slabs = {plan.folded.extents[0], alongFolded ? 1 : plan.kept.extents[0],
                 plan.folded.rank == 1 && plan.folded.extents[0] > 0,
                 plan.kept.rank <= slabDim + 1};
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    const Plan::Operand &strides = plan.strides[operand];
    if (!spec.operands[operand].isStaged)
      continue;
    slabs.denseRows &= strides.folded[0] == spec.direction * slabs.columns &&
                       (alongFolded || strides.kept[0] == 1);
    slabs.denseSlabs &= plan.kept.rank <= slabDim ||
                        strides.kept[slabDim] == slabs.rows * slabs.columns;
  }
  return slabs;
}

static bool suitsSlabs(const Spec &spec, Traffic traffic, Slabs slabs,
                       bool hasVectors) {
  // Longer slices leave few threads with one, and their sums would need
  // blocking.
  constexpr int64_t kLongestSlice = 2 * kBlockSteps;
  int64_t length = slabs.rows * slabs.columns,
          bytes = length * traffic.elementBytes;
  if (!slabs.denseSlabs || slabs.rows > kLongestSlice ||
      length > getTile(spec, Kernel::Slabs).stageLength)
    return false;
  // Threads that are a multiple of 128 bytes apart queue for one bank.
  int64_t queue = std::gcd(bytes, 128) /
                  std::max<int64_t>(4, slabs.columns * traffic.elementBytes);
  // With under four vectors to a slab, a thread has too few loads in flight.
  return queue <= 8 && (!hasVectors || bytes < 64);
}

static bool suitsStaging(const Spec &spec, Traffic traffic, Slabs slabs) {
  const Tile &tile = getTile(spec, Kernel::Staged);
  // Elements that commute are coalesced as they are, if they are wide enough.
  if (tile.lanes == 0 ||
      (!spec.isScan && spec.commutative && traffic.elementBytes >= 4))
    return false;
  bool fillsTiles = 2 * slabs.rows * slabs.columns > tile.stageLength;
  if (slabs.columns == 1)
    return slabs.denseSlabs || fillsTiles;
  int64_t teamSize = spec.groupSize >> log2Ceil(slabs.columns);
  return fillsTiles && slabs.columns <= spec.subgroupSize &&
         !tile.compactTeams &&
         (!spec.looksBack || affordsLookBack(tile, traffic, teamSize));
}

Kernel sweep::plan::chooseSimtKernel(const Spec &spec, const Problem &problem,
                                     Traffic traffic, const Plan &plan) {
  bool nested = plan.folded.rank > 1;
  Kernel vectors = traffic.alongFolded
                       ? (nested ? Kernel::NestedRows : Kernel::Rows)
                       : (nested ? Kernel::NestedColumns : Kernel::Columns);
  bool hasVectors =
      fitsVectors(spec, problem, plan, vectors, traffic.alongFolded);
  Slabs slabs = findSlabs(spec, plan, traffic.alongFolded);
  if (slabs.denseRows && suitsSlabs(spec, traffic, slabs, hasVectors))
    return Kernel::Slabs;
  // Tiles are then mostly full.
  int64_t longTile = getTile(spec, Kernel::StagedRows).stageLength;
  if (hasVectors && vectors == Kernel::Rows && slabs.denseRows &&
      longTile > 0 && slabs.rows >= 3 * longTile)
    return Kernel::StagedRows;
  if (hasVectors)
    return vectors;
  return slabs.denseRows && suitsStaging(spec, traffic, slabs)
             ? Kernel::Staged
             : Kernel::Strided;
}
