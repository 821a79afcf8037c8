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
  /// The team's members, and how many of them share a subgroup.
  Val size, lanes;
  /// The logarithm of `size`.
  Val sizeBits;

  /// Whether `index` is below `count`.
  Val isAmongFirst(Val count) const;

  /// Where the first of this thread's `runs` partials lies in the order that
  /// `fold` and `scan` keep. Each later one lies `lanes` further on.
  Val getFirstPosition(int64_t runs) const {
    return subgroup * runs * lanes + lane;
  }

  /// Gives every member the fold of the partials at the first `count`
  /// positions. Those must be set, so no flag has to travel; the others are
  /// ignored.
  Partial fold(llvm::ArrayRef<Partial> runs, Val count);

  struct Scan {
    /// For each of this thread's partials, the fold of all before it.
    Partials before;
    Partial total;
  };
  Scan scan(llvm::ArrayRef<Partial> runs, Val count);

private:
  struct Run {
    /// The fold of this lane's partial and those of the lanes before it.
    Partial inclusive;
    /// The lanes of this subgroup that hold a partial.
    Val count;
    /// If so, the other lanes may take in anything.
    bool needsOnlyLastLane = false;
  };

  Partial shuffle(const Partial &partial, mlir::gpu::ShuffleMode mode, Val lane,
                  llvm::ArrayRef<mlir::NamedAttribute> hints = {});
  Partial keepIfInRun(Val exists, const Run &run, const Partial &earlier);
  Partial fromEarlierInRows(const Run &run, int64_t threads);
  Partial fromEarlierLane(const Run &run, Val distance);
  Partial fromMember(const Run &run, Val source);
  Partial fromLastLane(const Run &run);
  void scanRuns(llvm::MutableArrayRef<Run> runs, Val bits);
  llvm::SmallVector<Run, 4> scanSubgroup(llvm::ArrayRef<Partial> partials,
                                         Val count, bool needsOnlyTotals);
  Partial foldSubgroup(llvm::ArrayRef<Partial> runs, Val count);
  Val getSlot(Val source) const { return source * teams + index; }
  Scan scanSlotsInTurn();
  Scan scanSlotsByLane(Val count);
  Scan scanWorkgroup(const Partial &subgroupTotal, Val count, int64_t runs);

  KernelBuilder &k;
  const Combiner &combine;
  /// This thread's number among the members in its subgroup.
  Val lane;
  /// How many subgroups the team spans, and this thread's among them.
  Val subgroups, subgroup;
  Val teams, lowBit, laneBits;
  PartialArray exchange;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_TEAM_H
