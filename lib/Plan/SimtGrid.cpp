//===- SimtGrid.cpp - Teams, blocks and chunks on a GPU -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <algorithm>
#include <bit>

using namespace sweep::plan;

/// Keeps a position in a chunk, plus a tile, within a broadcast index's delta.
constexpr int64_t kMaxChunkSteps = int64_t{1} << 29;

static int64_t log2Floor(int64_t n) {
  return std::bit_width(static_cast<uint64_t>(std::max<int64_t>(n, 1))) - 1;
}

static void placeTeam(const Spec &spec, const Tile &tile, bool alongFolded,
                      Plan &plan) {
  int64_t groupBits = log2Floor(spec.groupSize);
  int64_t laneBits = log2Floor(spec.subgroupSize);
  int64_t threads = spec.tuning.residentGroups * spec.groupSize;
  // A member should have a whole tile's worth of loads.
  int64_t bits =
      std::min(groupBits, log2Floor(plan.folded.count / tile.unroll));

  if (alongFolded) {
    // With rows to spare, a smaller team meets at fewer barriers.
    for (int shrink = 0; shrink < 2; ++shrink)
      if (bits > laneBits && plan.kept.count << (bits - 1) >= threads)
        --bits;
    plan.teamLow = 0;
    plan.teamHigh = bits;
    return;
  }
  // Neighbouring threads take neighbouring columns, a subgroup's worth if there
  // are that many. With columns to spare, each thread walks its own.
  int64_t columnBits = std::min(laneBits, log2Floor(2 * plan.kept.count - 1));
  bits = 2 * plan.kept.count >= threads
             ? 0
             : std::min(bits, groupBits - columnBits);
  plan.teamLow = groupBits - bits;
  plan.teamHigh = groupBits;
}

void sweep::plan::planSimtGrid(const Spec &spec, Traffic traffic, Plan &plan) {
  const Tile &tile = spec.tiles[static_cast<int>(plan.kernel)];
  setStep(plan.kept, traffic.alongFolded ? 1 : tile.lanes);
  setStep(plan.folded, traffic.alongFolded ? tile.lanes : 1);
  // The elements after a row's last whole vector are not a step.
  if (plan.kernel == Kernel::Rows)
    plan.folded.count = plan.folded.steps = plan.folded.extents[0] / tile.lanes;
  placeTeam(spec, tile, traffic.alongFolded || tile.compactTeams, plan);

  int64_t teamSize = int64_t{1} << (plan.teamHigh - plan.teamLow);
  int64_t tileSteps = teamSize * tile.unroll;
  int64_t tiles = std::max<int64_t>(1, ceilDiv(plan.folded.count, tileSteps));
  plan.blockSteps = spec.groupSize / teamSize;
  plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);

  // A split scan reads its input twice, so it must gain more to pay.
  int64_t spare = spec.tuning.residentGroups / plan.blocks;
  bool splits = tiles > 4 && spare >= (spec.isScan ? 4 : 2);
  // Registers leave room for two, three or four quarters of the resident
  // groups. Three times as many make whole waves in each case.
  if (tiles >= 24 * spare)
    spare *= 3;
  int64_t chunks =
      splits ? std::min({spare, tiles, kBlockSteps * teamSize}) : 1;
  plan.chunkSteps =
      std::min(ceilDiv(tiles, chunks) * tileSteps, kMaxChunkSteps);
  plan.chunks = ceilDiv(tiles * tileSteps, plan.chunkSteps);
  plan.groups = plan.blocks * plan.chunks;
  plan.scratchBytes =
      plan.chunks == 1 ? 0 : plan.groups * plan.blockSteps * tile.partialBytes;
}
