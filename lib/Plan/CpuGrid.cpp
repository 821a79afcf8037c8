//===- CpuGrid.cpp - Strips, runs and chunks on a CPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <algorithm>

using namespace sweep::plan;

/// Less work than this does not repay waking a thread.
constexpr int64_t kMinGroupBytes = 128 << 10;
/// Enough workgroups to balance the load on any number of cores.
constexpr int64_t kTargetGroups = 256;
/// A chained scan reads each chunk twice, the second time from the cache.
constexpr int64_t kChainBytes = 128 << 10;
/// With this many slices, a scan has parallelism enough without a chain.
constexpr int64_t kUnchainedSlices = 16;
/// Narrow strips take several rows per run, up to this many bytes.
constexpr int64_t kRunBytes = 8 << 10;
/// A chunk of columns stores one partial per column, so it must be deep.
constexpr int64_t kMinChunkRows = 256;
/// Outputs this large would only evict the cache's other contents.
constexpr int64_t kStreamBytes = 16 << 20;

static void chooseSteps(const Tile &tile, Traffic traffic, Plan &plan) {
  plan.stripLength = 1;
  plan.runLength = kBlockSteps * tile.unroll * tile.lanes;
  if (!traffic.alongFolded) {
    int64_t vectors = ceilDiv(plan.kept.extents[0], tile.lanes);
    vectors = ceilDiv(vectors, ceilDiv(vectors, tile.stripVectors));
    plan.stripLength = vectors * tile.lanes;
    int64_t tileBytes = tile.unroll * plan.stripLength * traffic.elementBytes;
    plan.runLength = tile.unroll *
                     std::clamp<int64_t>(kRunBytes / tileBytes, 1, kBlockSteps);
  }
  setStep(plan.kept, plan.stripLength);
  setStep(plan.folded, plan.runLength);
  // An empty fold still has one run, of no elements, to finish its outputs.
  plan.folded.count = std::max<int64_t>(plan.folded.count, 1);
}

void sweep::plan::planCpuGrid(const Spec &spec, Traffic traffic, Plan &plan) {
  const Tile &tile = spec.tiles[static_cast<int>(plan.kernel)];
  chooseSteps(tile, traffic, plan);

  int64_t runs = plan.folded.count;
  int64_t rows = std::clamp<int64_t>(plan.folded.extents[0], 1, plan.runLength);
  int64_t runBytes = rows * std::min(plan.stripLength, plan.kept.extents[0]) *
                     traffic.elementBytes;
  int64_t sliceBytes = runs * runBytes;
  int64_t bytes = plan.kept.count * sliceBytes;
  int64_t groupBytes = std::max(kMinGroupBytes, bytes / kTargetGroups);

  plan.chunkSteps = runs;
  if (!spec.isScan && sliceBytes >= 2 * groupBytes)
    plan.chunkSteps =
        std::max(ceilDiv(groupBytes, runBytes), ceilDiv(kMinChunkRows, rows));
  // Two levels of accumulators keep a chunk of this many runs accurate.
  constexpr int64_t kMaxRuns = 2 * kBlockSteps * kBlockSteps;
  if (plan.kept.count <= kMaxSplitBlocks) {
    if (spec.isScan && sliceBytes >= 4 * kChainBytes &&
        (plan.kept.count < kUnchainedSlices || runs > kMaxRuns))
      plan.chunkSteps = ceilDiv(kChainBytes, runBytes);
    plan.chunkSteps = std::min(plan.chunkSteps, kMaxRuns);
  }
  plan.chunkSteps = std::min(plan.chunkSteps, runs);
  plan.chunks = ceilDiv(runs, plan.chunkSteps);

  plan.blockSteps = plan.chunks > 1 ? 1 : ceilDiv(groupBytes, sliceBytes);
  plan.blockSteps = std::min<int64_t>(plan.blockSteps, int64_t{1} << 29);
  plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);
  plan.groups = plan.blocks * plan.chunks;
  plan.streamOutputs =
      (spec.isScan || plan.folded.rank == 0) && bytes >= kStreamBytes;

  // A reduction stores every chunk's partials; a chain hands on two.
  int64_t vectors = traffic.alongFolded ? 1 : plan.stripLength / tile.lanes;
  int64_t copies = plan.chunks == 1 ? 0 : spec.isScan ? 2 : plan.chunks;
  plan.scratchBytes = copies * plan.blocks * vectors * tile.partialBytes;
}
