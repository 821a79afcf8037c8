//===- Compare.h - Outputs against the reference's --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_COMPARE_H
#define SWEEP_RUN_COMPARE_H

#include "HostArray.h"

namespace sweep::harness {

/// Compares `actual` with the reference `runs`, all of its type and shape.
/// Integers must equal run 0. A float may be as far from run 0 as any later run
/// is; there is no other tolerance. The error lists the first mismatches.
Error compare(const HostArray &actual, ArrayRef<HostArray> runs);

} // namespace sweep::harness

#endif // SWEEP_RUN_COMPARE_H
