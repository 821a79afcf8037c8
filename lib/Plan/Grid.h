//===- Grid.h - Dividing a fold among workgroups ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_PLAN_GRID_H
#define SWEEP_LIB_PLAN_GRID_H

#include "sweep/Plan/Plan.h"

namespace sweep::plan {

constexpr int64_t ceilDiv(int64_t n, int64_t d) { return (n + d - 1) / d; }

/// Sets `axis` to advance by steps of `length` elements; the last may be short.
inline void setStep(Axis &axis, int64_t length) {
  axis.count = axis.steps = ceilDiv(axis.extents[0], length);
  for (int64_t dim = 1; dim < axis.rank; ++dim)
    axis.count *= axis.extents[dim];
}

/// What the choice of a kernel learned of the operand that moves most bytes.
struct Traffic {
  int64_t elementBytes;
  /// Its smallest stride is along a folded dimension.
  bool alongFolded;
};

/// Each completes a plan whose kernel, extents and strides are set.
void planSimtGrid(const Spec &spec, Traffic traffic, Plan &plan);
void planCpuGrid(const Spec &spec, Traffic traffic, Plan &plan);

} // namespace sweep::plan

#endif // SWEEP_LIB_PLAN_GRID_H
