//===- CpuGrid.cpp - Strips, runs and chunks on a CPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <cstdlib>

using namespace sweep::plan;

/// Enough workgroups to balance the load on any number of cores.
constexpr int64_t kTargetGroups = 256;
/// With this many slices, a scan has parallelism enough without a chain.
constexpr int64_t kUnchainedSlices = 8;
/// Strips of so few vectors take several tiles per run, up to this many bytes.
constexpr int64_t kNarrowSlots = 2;
constexpr int64_t kRunBytes = 8 << 10;

/// Pieces that adjoin are staged in smaller parts, whose stores overlap better
/// with loads.
constexpr int64_t kBursts = 4;
/// Over so few rows, a narrow strip lets reading and writing overlap.
constexpr int64_t kShallowRows = 32, kShallowBytes = 2 << 10;
constexpr int64_t kTransposedVectors = 16;
/// A chunk reads at least this many times the bytes of the partials that it
/// stores.
constexpr int64_t kChunkOverPartials = 128;

namespace {
/// The kept and folded elements that one partial takes in from one vector, and
/// the columns that go with each.
struct Footprint {
  int64_t width, depth, columns;
};
} // namespace

static Footprint getFootprint(const Tile &tile, Traffic traffic,
                              const Plan &plan) {
  if (plan.kernel == Kernel::Packed)
    return {plan.packSlabs, plan.packRows, plan.packColumns};
  if (plan.kernel == Kernel::Transposed)
    return {tile.lanes, 1, plan.packColumns};
  return traffic.alongFolded ? Footprint{1, tile.lanes, 1}
                             : Footprint{tile.lanes, 1, 1};
}

/// Whether each output has this stride along the innermost dimension of an
/// axis.
static bool hasOutputStride(const Spec &spec, const Plan &plan, bool folded,
                            int64_t stride) {
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    const Plan::Operand &strides = plan.strides[operand];
    if (spec.operands[operand].role == Role::Output &&
        (folded ? strides.folded : strides.kept)[0] != stride)
      return false;
  }
  return true;
}

static int64_t chooseStripVectors(const Spec &spec, const Tile &tile,
                                  Traffic traffic, Footprint vector,
                                  const Plan &plan) {
  bool isTall =
      plan.kernel == Kernel::Packed && plan.packRows < plan.folded.extents[0];
  if (plan.kernel == Kernel::Rows || plan.kernel == Kernel::Strided || isTall)
    return 1;
  int64_t most = tile.stripVectors;

  if (plan.kernel == Kernel::Columns && plan.folded.extents[0] <= kShallowRows)
    most = std::min(most, kShallowBytes / (tile.lanes * traffic.elementBytes));
  if ((spec.isScan || plan.folded.rank == 0) && plan.kernel == Kernel::Columns)
    most = std::min(most, tile.stageLength / tile.lanes);
  if (plan.kernel == Kernel::Transposed)
    most = std::min(most / vector.columns, kTransposedVectors);
  if (plan.kernel == Kernel::NestedRows)
    most = std::clamp<int64_t>(8 * kRunBytes / plan.folded.extents[0], 1, most);
  int64_t vectors = ceilDiv(plan.kept.extents[0], vector.width);
  if (plan.kernel == Kernel::Packed && plan.folded.rank == 1) {
    // Nothing is carried, and the strip's outputs are staged as one piece.
    int64_t slab = vector.columns * (spec.isScan ? vector.depth : 1);

    int64_t tiles =
        tile.stageLength / kBursts / (slab * vector.width * tile.unroll);
    bool isDense = hasOutputStride(spec, plan, /*folded=*/false, slab);
    return isDense && tiles > 0 ? std::min(vectors, tiles * tile.unroll) : 1;
  }
  return ceilDiv(vectors, ceilDiv(vectors, most));
}

static int64_t chooseRunLength(const Spec &spec, const Tile &tile,
                               Traffic traffic, Footprint vector,
                               int64_t rowLength, const Plan &plan) {
  if (plan.kernel == Kernel::Transposed)
    return tile.stageLength / (vector.width * vector.columns);
  int64_t tileRows = tile.unroll * vector.depth, tiles = kBlockSteps;
  if (!traffic.alongFolded && plan.stripLength > kNarrowSlots * vector.width)
    tiles = 1;
  else if (!traffic.alongFolded && plan.stripLength > vector.width)
    tiles = std::clamp<int64_t>(
        kRunBytes / (tileRows * rowLength * traffic.elementBytes), 1, tiles);
  if (!spec.isScan || tile.lanes == 1)
    return tiles * tileRows;

  // A scan stages each run's outputs, so they must be one piece of memory.
  if (plan.kernel == Kernel::Packed && plan.packRows == plan.folded.extents[0])
    return plan.packRows;
  if (!hasOutputStride(spec, plan, /*folded=*/true, spec.direction * rowLength))
    return 1;
  int64_t tileLength = tileRows * rowLength;
  if (tileLength > tile.stageLength / 2 && plan.kernel == Kernel::Columns)
    return vector.depth;
  return std::clamp<int64_t>(tile.stageLength / kBursts / tileLength, 1,
                             tiles) *
         tileRows;
}

/// Aims at what the strip reads some time from now.
static void aimPrefetch(const Spec &spec, const Tile &tile, Traffic traffic,
                        int64_t rowLength, Plan &plan) {
  int64_t pitch = plan.strides[traffic.operand].folded[0];
  int64_t rowBytes = rowLength * traffic.elementBytes;
  // Several long streams share the distance, and a transposed slab adds its
  // own.
  bool readsManyRows = plan.kernel == Kernel::Columns && !spec.isScan &&
                       plan.folded.extents[0] > kShallowRows &&
                       rowBytes >= kRunBytes / 2;
  if (readsManyRows || plan.kernel == Kernel::Transposed) {
    plan.prefetchRows = 0;
    plan.prefetchBytes = spec.tuning.prefetchBytes / (readsManyRows ? 4 : 2);
    return;
  }
  int64_t rows = std::max(std::min(tile.unroll, plan.runLength),
                          spec.tuning.prefetchBytes / rowBytes);
  // A strip that is soon over is followed by the one beside it.
  bool isDeep = plan.folded.extents[0] * rowBytes >= 32 * kRunBytes;
  bool isDense = std::abs(pitch) == rowLength;
  plan.prefetchRows = isDeep || (isDense && pitch > 0) ? rows : 0;
  plan.prefetchBytes =
      plan.prefetchRows ? 0 : std::max(rowBytes, spec.tuning.prefetchBytes);
}

static void chooseChunks(const Spec &spec, int64_t runBytes, int64_t groupBytes,
                         int64_t partialBytes, Plan &plan) {
  int64_t runs = plan.folded.count, sliceBytes = runs * runBytes;

  plan.chunkSteps = runs;
  if (!spec.isScan && sliceBytes >= 2 * groupBytes)
    plan.chunkSteps = ceilDiv(
        std::max(groupBytes, kChunkOverPartials * partialBytes), runBytes);
  int64_t chainBytes = spec.tuning.chainBytes;
  if (spec.isScan && sliceBytes >= 4 * chainBytes &&
      (plan.kept.count < kUnchainedSlices || runs > kMaxChunkRuns))
    plan.chunkSteps = ceilDiv(chainBytes, runBytes);
  plan.chunkSteps = plan.kept.count > kMaxSplitBlocks
                        ? runs
                        : std::min({plan.chunkSteps, kMaxChunkRuns, runs});
  plan.chunks = ceilDiv(runs, plan.chunkSteps);
}

void sweep::plan::planCpuGrid(const Spec &spec, Traffic traffic, Plan &plan) {
  const Tile &tile = getTile(spec, plan.kernel);
  Footprint vector = getFootprint(tile, traffic, plan);
  int64_t vectors = chooseStripVectors(spec, tile, traffic, vector, plan);
  plan.stripLength = vectors * vector.width;
  int64_t rowLength =
      std::min(plan.stripLength, plan.kept.extents[0]) * vector.columns;
  plan.runLength =
      chooseRunLength(spec, tile, traffic, vector, rowLength, plan);
  aimPrefetch(spec, tile, traffic, rowLength, plan);

  setStep(plan.kept, plan.stripLength);
  // A slice's last run takes in a remainder that is shorter than a vector.
  setStep(plan.folded, plan.runLength, vector.depth - 1);
  // An empty fold still has one run, of no elements, to finish its outputs.
  plan.folded.count = std::max<int64_t>(plan.folded.count, 1);

  int64_t rows = std::clamp<int64_t>(plan.folded.extents[0], 1, plan.runLength);
  int64_t runBytes = rows * rowLength * traffic.elementBytes;
  int64_t sliceBytes = plan.folded.count * runBytes;
  int64_t bytes = plan.kept.count * sliceBytes;
  int64_t groupBytes = std::max(spec.tuning.groupBytes, bytes / kTargetGroups);
  int64_t slots =
      vectors * (plan.kernel == Kernel::Transposed ? vector.columns : 1);
  chooseChunks(spec, runBytes, groupBytes, slots * tile.partialBytes, plan);

  plan.blockSteps = plan.chunks > 1 ? 1 : ceilDiv(groupBytes, sliceBytes);
  plan.blockSteps = std::min<int64_t>(plan.blockSteps, int64_t{1} << 29);
  plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);
  plan.groups = plan.blocks * plan.chunks;
  // A chain's workgroups take share after share.
  if (spec.isScan && plan.chunks > 1)
    plan.groups = std::min(plan.groups, kTargetGroups);
  plan.streamOutputs = bytes >= spec.tuning.streamBytes;

  // A reduction stores every chunk's partials; a chain hands on two.
  int64_t copies = plan.chunks == 1 ? 0 : spec.isScan ? 2 : plan.chunks;
  plan.scratchBytes = copies * plan.blocks * slots * tile.partialBytes;
}
