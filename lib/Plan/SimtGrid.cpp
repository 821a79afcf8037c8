//===- SimtGrid.cpp - Teams, blocks and chunks on a GPU -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

using namespace sweep::plan;

/// Keeps a position in a chunk, plus a tile, within a broadcast index's delta.
constexpr int64_t kMaxChunkSteps = int64_t{1} << 29;
/// A look-back's tree has a team's size as its radix.
constexpr int64_t kMinLookBackTeam = 8;

bool sweep::plan::affordsLookBack(const Tile &tile, Traffic traffic,
                                  int64_t teamSize) {
  // Counting the tree's upper levels, descriptors take under 2% of the input.
  int64_t tileBytes =
      (teamSize - 1) * tile.unroll * tile.lanes * traffic.elementBytes;
  return teamSize >= kMinLookBackTeam &&
         50 * 8 * tile.descriptorWords < tileBytes;
}

static void placeRowTeam(const Spec &spec, const Tile &tile, Plan &plan) {
  int64_t threads = spec.tuning.residentGroups * spec.groupSize;
  int64_t shares = ceilDiv(plan.folded.count, tile.unroll);
  // A staged tile spans several rows only if it holds all of each. Otherwise a
  // member should have a whole tile's worth of loads.
  bool holdsRow = spec.isScan || tile.stageLength > 0;
  int64_t bits =
      holdsRow ? log2Ceil(shares) : log2Floor(plan.folded.count / tile.unroll);
  // Two neighbouring vectors fill a sector.
  int64_t least = tile.lanes > 1 && plan.folded.count > 1;
  bits = std::clamp(bits, least, log2Floor(spec.groupSize));

  // With rows to spare, a smaller team meets at fewer barriers.
  for (int shrink = 0; shrink < 2 && tile.stageLength == 0; ++shrink)
    if (bits > log2Floor(spec.subgroupSize) &&
        plan.kept.count << (bits - 1) >= (spec.isScan ? 8 : 1) * threads)
      --bits;
  plan.teamLow = 0;
  plan.teamHigh = bits;
}

/// Neighbouring threads take neighbouring columns.
static void placeColumnTeam(const Spec &spec, const Tile &tile, Traffic traffic,
                            Plan &plan) {
  int64_t groupBits = log2Floor(spec.groupSize);
  plan.teamHigh = groupBits;
  if (plan.kernel == Kernel::Staged) {
    plan.teamLow = log2Ceil(plan.kept.extents[0]);
    return;
  }
  int64_t columnBits =
      std::min(log2Floor(spec.subgroupSize), log2Ceil(plan.kept.count));
  if (spec.looksBack) {
    // A tile one cache line wide is tall, and so has few descriptors to read.
    columnBits = std::min(columnBits,
                          log2Floor(128 / (tile.lanes * traffic.elementBytes)));
    while (columnBits > 0 &&
           !affordsLookBack(tile, traffic, spec.groupSize >> columnBits))
      --columnBits;
  }
  // With columns to spare, each thread walks its own.
  bool plenty =
      2 * plan.kept.count >= spec.tuning.residentGroups * spec.groupSize &&
      plan.folded.count <= kMaxChunkSteps / 2;
  int64_t bits = plenty ? 0 : log2Floor(plan.folded.count / tile.unroll);
  plan.teamLow = std::max(columnBits, groupBits - bits);
}

static int64_t countChunks(const Spec &spec, const Plan &plan, int64_t teamSize,
                           int64_t tiles) {
  int64_t resident = spec.tuning.residentGroups;
  // Whole slices are cheaper, once there are so many that the last wave of them
  // hardly counts.
  if (spec.looksBack)
    return tiles > 2 && teamSize >= kMinLookBackTeam &&
                   plan.blocks < 6 * resident
               ? tiles
               : 1;

  // This split scan reads its input twice, so it must gain more to pay.
  int64_t spare = resident / plan.blocks;
  if (tiles <= 4 || spare < (spec.isScan ? 4 : 2))
    return 1;
  // Registers leave room for two, three or four quarters of the resident
  // groups. Three times as many make whole waves in each case.
  if (tiles >= 24 * spare)
    spare *= 3;
  return std::min({spare, tiles, kBlockSteps * teamSize});
}

static void planLookBack(const Tile &tile, Plan &plan) {
  int64_t bits = plan.teamHigh - plan.teamLow, nodes = 0;
  plan.lookBackLevels = ceilDiv(log2Ceil(plan.chunks), bits);
  for (int64_t level = 0; level < plan.lookBackLevels; ++level)
    nodes += plan.chunks >> level * bits;
  plan.descriptorWords = nodes * plan.kept.count * tile.descriptorWords;
  plan.scratchBytes = plan.descriptorWords > kControlDescriptorWords
                          ? 8 * plan.descriptorWords
                          : 0;
}

static void planSlabs(const Tile &tile, Traffic traffic, Plan &plan) {
  int64_t columns = traffic.alongFolded ? 1 : plan.kept.extents[0];
  plan.teamLow = plan.teamHigh = 0;
  plan.blockSteps = tile.stageLength / (plan.folded.count * columns) * columns;
  plan.groups = plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);
  plan.chunks = 1;
  plan.chunkSteps = plan.folded.count;
}

void sweep::plan::planSimtGrid(const Spec &spec, Traffic traffic, Plan &plan) {
  const Tile &tile = getTile(spec, plan.kernel);
  setStep(plan.kept, traffic.alongFolded ? 1 : tile.lanes);
  setStep(plan.folded, traffic.alongFolded ? tile.lanes : 1);
  plan.scratchBytes = plan.lookBackLevels = plan.descriptorWords = 0;
  if (plan.kernel == Kernel::Slabs)
    return planSlabs(tile, traffic, plan);
  // The elements after a row's last whole vector are not a step.
  if (plan.kernel == Kernel::Rows || plan.kernel == Kernel::StagedRows)
    plan.folded.count = plan.folded.steps = plan.folded.extents[0] / tile.lanes;
  bool alongRow = traffic.alongFolded || tile.compactTeams;
  alongRow ? placeRowTeam(spec, tile, plan)
           : placeColumnTeam(spec, tile, traffic, plan);

  int64_t teamSize = int64_t{1} << (plan.teamHigh - plan.teamLow);
  int64_t tileSteps = teamSize * tile.unroll;
  int64_t tiles = std::max<int64_t>(1, ceilDiv(plan.folded.count, tileSteps));
  // A staged tile of columns lies within one slab.
  plan.blockSteps = plan.kernel == Kernel::Staged && !alongRow
                        ? plan.kept.extents[0]
                        : spec.groupSize / teamSize;
  plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);
  int64_t chunkTiles = ceilDiv(tiles, countChunks(spec, plan, teamSize, tiles));
  // Only a chunk of one tile can look back.
  if (chunkTiles > kMaxChunkSteps / tileSteps)
    chunkTiles = spec.looksBack ? 1 : kMaxChunkSteps / tileSteps;
  plan.chunkSteps = chunkTiles * tileSteps;
  plan.chunks = ceilDiv(tiles, chunkTiles);
  plan.groups = plan.blocks * plan.chunks;
  if (plan.chunks > 1 && spec.looksBack)
    planLookBack(tile, plan);
  else if (plan.chunks > 1)
    plan.scratchBytes = plan.groups * plan.blockSteps * tile.partialBytes;
}
