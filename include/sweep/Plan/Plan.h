//===- Plan.h - Choosing a kernel and its grid ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler calls the planner for static shapes, and compiled libraries
// call it for dynamic ones. It is plain C++, and needs no library at all.
// Generated code reads and writes these structs, so they hold only words.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PLAN_PLAN_H
#define SWEEP_PLAN_PLAN_H

#include "sweep/Dialect/Limits.h"

#include <cstdint>

namespace sweep::plan {

/// The most points in an iteration space. It keeps every grid within 31 bits,
/// and the blocks of a split fold within kMaxSplitBlocks.
constexpr int64_t kMaxElements = int64_t{1} << 38;

/// A fold split into chunks needs one control word for each block of slices.
constexpr int64_t kMaxSplitBlocks = 2048;

/// No floating-point accumulator takes more than this many steps before it is
/// folded into the next level.
constexpr int64_t kBlockSteps = 64;

/// Look-back descriptors that fit among the control words need no clearing
/// launch.
constexpr int64_t kControlDescriptorWords = 2032;

enum class Kernel : int64_t {
  /// Vectors lie along the innermost folded dimension.
  Rows,
  /// Vectors lie along the innermost kept dimension.
  Columns,
  /// As Rows, with folded dimensions that do not merge into one.
  NestedRows,
  /// The same for Columns. SIMT only.
  NestedColumns,
  /// A vector holds several short rows, or several rows of a few columns. CPU
  /// only.
  Packed,
  /// Each lane has a slab of its own, whose rows are contiguous in some
  /// operand.
  /// CPU only.
  Transposed,
  /// Each tile is one piece of memory, with any alignment, that passes through
  /// workgroup memory. SIMT only.
  Staged,
  /// As Staged, by aligned vectors, for long rows that must keep their order.
  StagedRows,
  /// As Staged, with slices so short that one thread takes several.
  Slabs,
  /// Takes any strides, an element at a time.
  Strided,
  /// As Strided, but sweeps many slices together. CPU only.
  StridedColumns,
  /// One thread folds each slice, in order. A `serial` op has no other kernel.
  Serial,
  /// There are no outputs.
  None,
};
constexpr int kNumKernels = static_cast<int>(Kernel::None);

const char *getName(Kernel kernel);

enum class Role : int64_t { Input, Output, Init, Index };

/// How one kernel was compiled.
struct Tile {
  /// Elements in a vector. Zero if the kernel does not exist.
  int64_t lanes;
  /// Vectors that a thread loads before it uses any.
  int64_t unroll;
  /// The stored size of the partial that a thread accumulates.
  int64_t partialBytes;
  /// On a CPU, the most vectors in a strip of columns.
  int64_t stripVectors;
  /// SIMT: a team's threads are always neighbours, so that it exchanges only
  /// one partial for each subgroup.
  int64_t compactTeams;
  /// The 32-bit words of a partial. A look-back publishes each in one of 64.
  int64_t descriptorWords;
  /// The most elements of an operand that are staged at once.
  int64_t stageLength;
  /// SIMT: the workgroups that should fit on a multiprocessor, which bounds
  /// their registers.
  int64_t groupsPerUnit;
};

/// What is chosen by timing a chip. docs/tuning.md explains each.
struct Tuning {
  int64_t reduceLoads;
  int64_t scanLoads;

  /// SIMT.
  int64_t scalarLoads;
  int64_t residentGroups;
  int64_t minGroupsPerUnit;

  /// CPU.
  int64_t prefetchBytes;
  int64_t groupBytes;
  int64_t chainBytes;
  int64_t streamBytes;
};

/// What is known of an op at compile time.
struct Spec {
  /// Threads in a workgroup. One selects the CPU schedules.
  int64_t groupSize;
  int64_t subgroupSize;
  /// SIMT: a split scan looks back, instead of reading its input twice.
  int64_t looksBack;
  Tuning tuning;

  int64_t rank;
  int64_t foldedMask;
  int64_t isScan;
  int64_t commutative;
  /// The partial has several fields.
  int64_t isTuple;
  /// The stride of a vector along the folded dimension: -1 in a reverse scan.
  int64_t direction;
  Tile tiles[kNumKernels];

  int64_t numOperands;
  struct Operand {
    Role role;
    int64_t elementBytes;
    /// SIMT: Staged and Slabs pass it through workgroup memory.
    int64_t isStaged;
  } operands[kMaxOperands];
};

/// One call's layout. A `sweep.index` is an operand whose offset is its value,
/// and a reverse scan's operands are already flipped.
struct Problem {
  int64_t extents[kMaxRank];
  struct Operand {
    uint64_t address;
    int64_t strides[kMaxRank];
  } operands[kMaxOperands];
};

/// The kept or the folded dimensions after merging, innermost first. Those past
/// `rank` have extent 1.
struct Axis {
  int64_t rank;
  /// The innermost extent in steps: vectors, or on a CPU strips and runs.
  int64_t steps;
  /// All steps of the axis: `steps` times the outer extents.
  int64_t count;
  int64_t extents[kMaxRank];
};

/// Workgroup g takes chunk `g / blocks` of block `g % blocks`. A block is some
/// consecutive steps of the kept axis, and a chunk of the folded one.
struct Plan {
  Kernel kernel;
  int64_t groups;
  int64_t blocks;
  int64_t blockSteps;
  int64_t chunks;
  int64_t chunkSteps;
  int64_t scratchBytes;
  /// The kept axis is in row-major order.
  int64_t keptInOrder;
  /// In a chain, a workgroup takes this many blocks in turn.
  int64_t groupBlocks;

  /// SIMT: threads that differ only in bits [teamLow, teamHigh) of their number
  /// share a kept step.
  int64_t teamLow;
  int64_t teamHigh;
  /// SIMT: the height of a look-back's tree, and the words of all its nodes.
  int64_t lookBackLevels;
  int64_t descriptorWords;

  /// CPU: the elements in a kept step (a strip) and in a folded one (a run).
  int64_t stripLength;
  int64_t runLength;
  /// CPU: the outputs are too large to be worth caching.
  int64_t streamOutputs;
  /// CPU: a strip prefetches this many rows, and then bytes, ahead.
  int64_t prefetchRows;
  int64_t prefetchBytes;
  /// Packed: a vector holds this many slabs, of rows, of columns. The columns
  /// are then no part of the kept axis, nor are they in Transposed.
  int64_t packSlabs;
  int64_t packRows;
  int64_t packColumns;

  Axis kept;
  Axis folded;
  struct Operand {
    int64_t kept[kMaxRank];
    int64_t folded[kMaxRank];
    int64_t packColumn;
    /// The least and greatest offsets of its elements.
    int64_t lowest, highest;
  } strides[kMaxOperands];
};

/// The operands' shapes must fit together, within kMaxElements. The plan does
/// not depend on the number of CPU threads, so neither do the results.
extern "C" void sweep_plan(const Spec *spec, const Problem *problem,
                           Plan *plan);

/// One op of a chain, already planned by itself.
struct Link {
  const Spec *spec;
  const Problem *problem;
  Plan *plan;
};

/// The kernel that an op runs as part of a chain.
Kernel getChainKernel(const Spec &spec);

/// CPU only. The first op folds the last dimensions, and each other folds the
/// same or none. If each plan walks the same rows in the same order, this gives
/// them all the same blocks of rows and returns 1. Otherwise it changes
/// nothing.
extern "C" int64_t sweep_plan_chain(const Link *links, int64_t count);

} // namespace sweep::plan

#endif // SWEEP_PLAN_PLAN_H
