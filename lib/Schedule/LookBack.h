//===- LookBack.h - A scan's carry in a single pass -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A slice's tiles are the leaves of a tree whose radix is the team's size. The
// last tile under each node publishes the node's fold. A tile's carry is the
// fold of the earlier siblings of each of its ancestors, so the bracketing is
// fixed, and no wait is longer than the tree is high.
//
// A descriptor is 64-bit words that each hold 32 bits of a partial and a bit
// that says so, and so needs no fence. It must be zero beforehand.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_LOOKBACK_H
#define SWEEP_LIB_SCHEDULE_LOOKBACK_H

#include "Device.h"
#include "Team.h"

namespace sweep {

/// Publishes the fold of this workgroup's tile, and gives that of all before
/// it. It waits only for workgroups that have started. The whole workgroup must
/// call it.
Partial lookBack(KernelBuilder &k, const Combiner &combine, Team &team,
                 const Device &device, const Partial &aggregate);

/// Ends a kernel that looks back. The last workgroup to get here zeroes any
/// descriptors that are among the control words.
void clearControlDescriptors(KernelBuilder &k, Device &device);

/// A kernel that zeroes those in scratch memory, one word for each thread.
void clearScratchDescriptors(KernelBuilder &k);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_LOOKBACK_H
