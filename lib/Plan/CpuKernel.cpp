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

/// Gathering takes a permute for each pair of a row's elements, but applies the
/// operator far fewer times.
static bool paysToGather(const Spec &spec, const Plan &plan) {
  int64_t length = plan.folded.extents[0];
  bool isTuple = getTile(spec, Kernel::Strided).descriptorWords > 2;
  if (spec.isScan || plan.folded.rank > 1 || length > (isTuple ? 8 : 4))
    return false;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    int64_t row = plan.strides[operand].folded[0],
            slab = plan.strides[operand].kept[0];
    bool isDense = row == 0 ? slab == 1 : row == 1 && slab == length;
    if (spec.operands[operand].role != Role::Index && !isDense)
      return false;
  }
  return true;
}

/// Moves the innermost kept dimension from its axis into the vector.
static void packColumns(const Spec &spec, Plan &plan) {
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
  plan.packColumns = pack.columns;
  plan.gathersRows = alongFolded && paysToGather(spec, plan);
  for (int64_t operand = 0; operand < spec.numOperands; ++operand)
    plan.strides[operand].packColumn = 0;
  if (!alongFolded)
    packColumns(spec, plan);
  return true;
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
  if (tryPack(spec, traffic.alongFolded, plan))
    return Kernel::Packed;
  if (traffic.alongFolded && writesAcrossRows(spec, plan)) {
    traffic.alongFolded = false;
    return Kernel::StridedColumns;
  }
  if (!traffic.alongFolded)
    return hasUnitStrides(spec, plan, Kernel::Columns, /*alongFolded=*/false)
               ? Kernel::Columns
               : Kernel::StridedColumns;
  Kernel rows =
      interleavesRows(plan, traffic) ? Kernel::NestedRows : Kernel::Rows;
  // A vector that is nearly empty costs more than its elements do one by one.
  constexpr int64_t kShortestRow = 4;
  return plan.folded.extents[0] >= kShortestRow &&
                 hasUnitStrides(spec, plan, rows, /*alongFolded=*/true)
             ? rows
             : Kernel::Strided;
}
