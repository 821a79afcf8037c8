//===- Team.h - The subgroup and workgroup layers ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_TEAM_H
#define SWEEP_LIB_SCHEDULE_TEAM_H

#include "Combiner.h"

namespace sweep {

/// The threads of a workgroup that share one kept step. A team may be part of a
/// subgroup, or take some lanes from each of several.
///
/// The whole workgroup must call each method together.
class Team {
public:
  Team(KernelBuilder &k, const Combiner &combine);

  /// This team's number in its workgroup, and this thread's in the team.
  Val index, member;
  Val size;

  /// Where this thread's `run`-th of `runs` partials lies in the order that
  /// `fold` and `scan` keep. Lanes are adjacent within each run.
  Val getPosition(int64_t run, int64_t runs) const;

  /// Gives every member the fold of all members' partials.
  Partial fold(llvm::ArrayRef<Partial> runs);

  struct Scan {
    /// For each of this thread's partials, the fold of all before it.
    Partials before;
    Partial total;
  };
  Scan scan(llvm::ArrayRef<Partial> runs);

private:
  Partial shuffle(const Partial &partial, mlir::gpu::ShuffleMode mode,
                  Val lane);
  Partial fromEarlierLane(const Partial &partial, int64_t distance);
  Partial fromLastLane(const Partial &partial);
  Partial scanSubgroup(Partial partial);
  Scan scanWorkgroup(const Partial &subgroupTotal);

  KernelBuilder &k;
  const Combiner &combine;
  /// How many members share a subgroup, and this thread's number among them.
  Val lanes, lane;
  /// How many subgroups the team spans, and this thread's among them.
  Val subgroups, subgroup;
  Val lowBit;
  PartialArray exchange;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_TEAM_H
