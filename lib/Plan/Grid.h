//===- Grid.h - Dividing a fold among workgroups ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_PLAN_GRID_H
#define SWEEP_LIB_PLAN_GRID_H

#include "sweep/Plan/Plan.h"

#include <algorithm>
#include <bit>

namespace sweep::plan {

/// Two levels of accumulators keep a CPU's chunk of this many runs accurate.
constexpr int64_t kMaxChunkRuns = 2 * kBlockSteps * kBlockSteps;

constexpr int64_t ceilDiv(int64_t n, int64_t d) { return (n + d - 1) / d; }

constexpr int64_t log2Floor(int64_t n) {
  return std::bit_width(static_cast<uint64_t>(std::max<int64_t>(n, 1))) - 1;
}

constexpr int64_t log2Ceil(int64_t n) { return log2Floor(2 * n - 1); }

/// Sets `axis` to advance by steps of `length` elements. The last may be short,
/// or longer by up to `slack`.
inline void setStep(Axis &axis, int64_t length, int64_t slack = 0) {
  int64_t extent = axis.extents[0];
  axis.count = axis.steps =
      ceilDiv(extent > slack ? extent - slack : extent, length);
  for (int64_t dim = 1; dim < axis.rank; ++dim)
    axis.count *= axis.extents[dim];
}

/// What the choice of a kernel learned of the operand that moves most bytes.
struct Traffic {
  int64_t operand;
  int64_t elementBytes;
  /// Its smallest stride is along a folded dimension.
  bool alongFolded;
};

inline const Tile &getTile(const Spec &spec, Kernel kernel) {
  return spec.tiles[static_cast<int>(kernel)];
}

/// Whether the operands' strides let vectors of `kernel` lie along the
/// innermost folded or kept dimension.
bool hasUnitStrides(const Spec &spec, const Plan &plan, Kernel kernel,
                    bool alongFolded);

/// Each gives a kernel to a plan whose extents and strides are set.
Kernel chooseSimtKernel(const Spec &spec, const Problem &problem,
                        Traffic traffic, const Plan &plan);
Kernel chooseCpuKernel(const Spec &spec, Traffic &traffic, Plan &plan);

/// Whether a look-back by teams of this size keeps its scratch memory small.
bool affordsLookBack(const Tile &tile, Traffic traffic, int64_t teamSize);

/// Each completes a plan that has its kernel.
void planSimtGrid(const Spec &spec, Traffic traffic, Plan &plan);
void planCpuGrid(const Spec &spec, Traffic traffic, Plan &plan);

} // namespace sweep::plan

#endif // SWEEP_LIB_PLAN_GRID_H
