//===- CpuKernel.cpp - Choosing a kernel on a CPU -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <cstdlib>

using namespace sweep::plan;

namespace {
struct Pack {
  int64_t slabs, rows, columns;
};
} // namespace

/// Each input's share of a vector must lie within one load, and each output's
/// must be in the vector's own order.
static bool fitsPack(const Spec &spec, const Plan &plan, Pack pack) {
  bool hasColumns = pack.columns > 1;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    const Plan::Operand &strides = plan.strides[operand];
    int64_t column = hasColumns ? strides.kept[0] : 0, row = strides.folded[0];
    int64_t slab = pack.slabs > 1 ? strides.kept[hasColumns] : 0;
    if (spec.operands[operand].role == Role::Output) {
      int64_t slabLength = pack.columns * (spec.isScan ? pack.rows : 1);
      if ((hasColumns && column != 1) ||
          (spec.isScan && row != spec.direction * pack.columns) ||
          (pack.slabs > 1 && slab != slabLength))
        return false;
    } else if (spec.operands[operand].role != Role::Index) {
      int64_t reach = (pack.columns - 1) * column +
                      (pack.rows - 1) * std::abs(row) + (pack.slabs - 1) * slab;
      if (column < 0 || slab < 0 ||
          reach >= getTile(spec, Kernel::Packed).lanes)
        return false;
    }
  }
  return true;
}

/// Moves the innermost kept dimension out of its axis, if it has the columns.
static void takeColumns(const Spec &spec, int64_t columns, Plan &plan) {
  plan.packColumns = columns;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand)
    plan.strides[operand].packColumn = 0;
  if (columns == 1)
    return;
  auto dropFirst = [&](int64_t *words, int64_t filler) {
    std::copy(words + 1, words + plan.kept.rank, words);
    words[plan.kept.rank - 1] = filler;
  };
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    Plan::Operand &strides = plan.strides[operand];
    strides.packColumn = strides.kept[0];
    dropFirst(strides.kept, 0);
  }
  dropFirst(plan.kept.extents, 1);
  --plan.kept.rank;
}

static bool tryPack(const Spec &spec, bool alongFolded, Plan &plan) {
  int64_t lanes = getTile(spec, Kernel::Packed).lanes;
  int64_t length = plan.folded.extents[0];
  Pack pack = {1, 1, alongFolded ? 1 : plan.kept.extents[0]};
  pack.rows = std::min(length, lanes / pack.columns);
  if (pack.rows < 2 || (alongFolded && length >= lanes))
    return false;

  int64_t slabDim = !alongFolded;
  if (pack.rows == length && plan.kept.rank > slabDim)
    pack.slabs =
        std::min(plan.kept.extents[slabDim], lanes / (length * pack.columns));
  if (!fitsPack(spec, plan, pack))
    pack.slabs = 1;
  if (!fitsPack(spec, plan, pack))
    return false;

  plan.packSlabs = pack.slabs;
  plan.packRows = pack.rows;
  takeColumns(spec, pack.columns, plan);
  return true;
}

/// Each operand that streams must have contiguous slabs, or be ready for the
/// lanes as it is.
static bool tryTranspose(const Spec &spec, int64_t columns, Plan &plan) {
  const Tile &tile = getTile(spec, Kernel::Transposed);
  int64_t slabDim = columns > 1;
  // The slabs that fill no vector move an element at a time.
  constexpr int64_t kLeastVectors = 8;
  if (tile.lanes == 0 || plan.kept.rank <= slabDim ||
      plan.folded.extents[0] == 0 ||
      plan.kept.extents[slabDim] < kLeastVectors * tile.lanes)
    return false;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    const Plan::Operand &strides = plan.strides[operand];
    Role role = spec.operands[operand].role;
    bool isContiguous = strides.folded[0] == spec.direction * columns &&
                        (columns == 1 || strides.kept[0] == 1);
    int64_t slab = strides.kept[slabDim];
    if ((role == Role::Input || (role == Role::Output && spec.isScan)) &&
        !isContiguous && slab != 0 && slab != 1)
      return false;
  }
  takeColumns(spec, columns, plan);
  return true;
}

/// Transposing costs more for each element than the other kernels, but never
/// applies the operator across lanes.
static bool paysToTranspose(const Spec &spec, int64_t columns,
                            const Plan &plan) {
  const Tile &tile = getTile(spec, Kernel::Transposed);
  int64_t length = plan.folded.extents[0] * columns;
  bool packsWell =
      length * (spec.isTuple ? 4 : 2) <= getTile(spec, Kernel::Packed).lanes;
  bool mergesRarely = !spec.isScan && spec.commutative && !spec.isTuple &&
                      length >= 3 * tile.lanes;
  return !packsWell && !mergesRarely && 2 * columns <= tile.lanes &&
         length * tile.lanes <= tile.stageLength;
}

/// Whether neighbouring rows in memory belong to different slices.
static bool interleavesRows(const Plan &plan, Traffic traffic) {
  const Plan::Operand &strides = plan.strides[traffic.operand];
  return plan.folded.rank > 1 && plan.kept.rank > 0 &&
         std::abs(strides.kept[0]) < std::abs(strides.folded[1]);
}

/// Whether a scan's output is transposed, so that only many slices together
/// fill its cache lines.
static bool writesAcrossRows(const Spec &spec, const Plan &plan) {
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    const Plan::Operand &strides = plan.strides[operand];
    if (spec.operands[operand].role == Role::Output && plan.kept.rank > 0 &&
        std::abs(strides.kept[0]) < std::abs(strides.folded[0]))
      return true;
  }
  return false;
}

Kernel sweep::plan::chooseCpuKernel(const Spec &spec, Traffic &traffic,
                                    Plan &plan) {
  int64_t columns = traffic.alongFolded ? 1 : plan.kept.extents[0];
  if (paysToTranspose(spec, columns, plan) &&
      tryTranspose(spec, columns, plan)) {
    traffic.alongFolded = false;
    return Kernel::Transposed;
  }
  if (tryPack(spec, traffic.alongFolded, plan))
    return Kernel::Packed;
  if (!traffic.alongFolded &&
      hasUnitStrides(spec, plan, Kernel::Columns, /*alongFolded=*/false))
    return Kernel::Columns;
  if (!traffic.alongFolded || writesAcrossRows(spec, plan)) {
    traffic.alongFolded = false;
    return tryTranspose(spec, 1, plan) ? Kernel::Transposed
                                       : Kernel::StridedColumns;
  }
  Kernel rows =
      interleavesRows(plan, traffic) ? Kernel::NestedRows : Kernel::Rows;
  // A vector that is nearly empty costs more than its elements do one by one.
  constexpr int64_t kShortestRow = 4;
  return plan.folded.extents[0] >= kShortestRow &&
                 hasUnitStrides(spec, plan, rows, /*alongFolded=*/true)
             ? rows
             : Kernel::Strided;
}
