//===- PlanTest.cpp - The launch planner ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Plan/Plan.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>
#include <vector>

using namespace sweep::plan;
using testing::ElementsAre;
using testing::IsEmpty;
using Words = std::vector<int64_t>;

namespace {
enum class Machine { Cpu, Simt };
constexpr int kInput = 0, kOutput = 1;
constexpr int kMaxBits = std::countr_zero(uint64_t{kMaxElements});

/// A fold of one row-major f32 array, for a test to adjust.
struct Fold {
  Fold(Machine machine, const Words &shape, const Words &dims,
       bool isScan = false) {
    bool simt = machine == Machine::Simt;
    spec.groupSize = simt ? 256 : 1;
    spec.subgroupSize = simt ? 32 : 1;
    spec.tuning.residentGroups = simt ? 528 : 0;
    spec.tuning.prefetchBytes = 4 << 10;
    spec.tuning.groupBytes = spec.tuning.chainBytes = 128 << 10;
    spec.looksBack = simt && isScan;
    spec.rank = std::ssize(shape);
    for (int64_t dim : dims)
      spec.foldedMask |= int64_t{1} << dim;
    spec.isScan = isScan;
    spec.commutative = spec.direction = 1;
    for (Kernel kernel : {Kernel::Rows, Kernel::NestedRows})
      getTile(kernel) = {4, 4, 8, 64, true, 1, simt ? 0 : 2048, 4};
    for (Kernel kernel : {Kernel::Columns, Kernel::NestedColumns})
      getTile(kernel) = {4, 8, 32, 64, false, 4, simt ? 0 : 2048, 4};
    for (Kernel kernel : {Kernel::Strided, Kernel::StridedColumns})
      getTile(kernel) = {1, 16, 8, 64, false, 1, 0, 4};

    std::ranges::copy(shape, problem.extents);
    Words in(spec.rank), out(spec.rank);
    for (int64_t dim = spec.rank - 1, inner = 1, kept = 1; dim >= 0; --dim) {
      in[dim] = std::exchange(inner, inner * shape[dim]);
      if (isScan || !isFolded(dim))
        out[dim] = std::exchange(kept, kept * shape[dim]);
    }
    add(Role::Input, in);
    add(Role::Output, out);
  }

  /// Adds the kernels for short rows, few columns and any alignment.
  Fold &withSpecialKernels() {
    if (spec.groupSize == 1) {
      getTile(Kernel::Packed) = {16, 4, 128, 64, false, 16, 2048, 1};
      return *this;
    }
    getTile(Kernel::Staged) =
        getTile(Kernel::Slabs) = {1, 15, 8, 64, false, 1, 15 * 256, 4};
    if (spec.isScan || !spec.commutative)
      getTile(Kernel::StagedRows) = {4, 7, 8, 64, true, 1, 28 * 256, 4};
    spec.operands[kInput].isStaged = true;
    spec.operands[kOutput].isStaged = spec.isScan;
    return *this;
  }

  bool isFolded(int64_t dim) const { return spec.foldedMask >> dim & 1; }
  Tile &getTile(Kernel kernel) { return spec.tiles[static_cast<int>(kernel)]; }

  Fold &add(Role role, const Words &strides) {
    spec.operands[spec.numOperands] = {role, role == Role::Index ? 0 : 4,
                                       false};
    return setStrides(spec.numOperands++, strides);
  }
  Fold &setStrides(int64_t operand, const Words &strides) {
    std::ranges::copy(strides, problem.operands[operand].strides);
    return *this;
  }
  Fold &setAddress(int64_t operand, uint64_t address) {
    problem.operands[operand].address = address;
    return *this;
  }

  Plan plan() const {
    Plan result = {};
    sweep_plan(&spec, &problem, &result);
    return result;
  }
  Kernel kernel() const { return plan().kernel; }

  Spec spec = {};
  Problem problem = {};
};

class PlanTest : public testing::TestWithParam<Machine> {
protected:
  Fold reduce(const Words &shape, const Words &dims) {
    return {GetParam(), shape, dims};
  }
  bool isSimt() const { return GetParam() == Machine::Simt; }

  int64_t pick(int64_t count) { return static_cast<int64_t>(engine() % count); }
  Fold makeRandom(int64_t maxBits);

private:
  std::mt19937_64 engine{1}; // NOLINT(bugprone-random-generator-seed)
};
} // namespace

/// Any fold of up to 2^maxBits elements, with its input's dimensions permuted.
Fold PlanTest::makeRandom(int64_t maxBits) {
  Words shape(1 + pick(4)), dims, order, strides(shape.size());
  for (int64_t &extent : shape) {
    int64_t bits = pick(maxBits + 1);
    extent = (int64_t{1} << bits) - (pick(2) ? 0 : pick(int64_t{1} << bits));
    maxBits -= bits;
  }
  std::swap(shape.front(), shape[pick(std::ssize(shape))]);
  bool isScan = pick(2);
  int64_t scanned = pick(std::ssize(shape));
  for (int64_t dim = 0; dim < std::ssize(shape); ++dim) {
    if (isScan ? dim == scanned : pick(2))
      dims.push_back(dim);
    order.insert(order.begin() + (pick(3) ? 0 : pick(dim + 1)), dim);
  }
  int64_t stride = 1;
  for (int64_t dim : order) {
    strides[dim] = pick(8) ? stride : (pick(2) - 1) * stride;
    stride *= shape[dim];
  }

  Fold fold(GetParam(), shape, dims, isScan);
  fold.spec.commutative = pick(2);
  return fold.setStrides(kInput, strides).setAddress(kInput, pick(4) ? 0 : 4);
}

/// Innermost first.
static Words getExtents(const Axis &axis) {
  return {axis.extents, axis.extents + axis.rank};
}

static int64_t ceilDiv(int64_t n, int64_t d) { return (n + d - 1) / d; }

/// The offset of each point, with the first dimension varying fastest.
static Words listOffsets(const Words &extents, const int64_t *strides) {
  Words offsets = {0};
  for (int64_t extent : extents) {
    for (size_t inner = offsets.size(), i = inner; i < inner * extent; ++i)
      offsets.push_back(offsets[i - inner] + *strides);
    ++strides;
  }
  return offsets;
}

INSTANTIATE_TEST_SUITE_P(, PlanTest,
                         testing::Values(Machine::Cpu, Machine::Simt),
                         [](const auto &info) {
                           return info.param == Machine::Cpu ? "Cpu" : "Simt";
                         });

TEST_P(PlanTest, MergesAdjacentDimensions) {
  Plan plan = reduce({2, 3, 5, 8}, {2, 3}).plan();
  EXPECT_THAT(getExtents(plan.kept), ElementsAre(6));
  EXPECT_THAT(getExtents(plan.folded), ElementsAre(40));
  EXPECT_EQ(plan.strides[kInput].kept[0], 40);
}

TEST_P(PlanTest, DropsUnitDimensions) {
  Plan plan = reduce({5, 1, 8}, {0, 2}).setStrides(kInput, {8, 77, 1}).plan();
  EXPECT_THAT(getExtents(plan.kept), IsEmpty());
  EXPECT_THAT(getExtents(plan.folded), ElementsAre(40));
}

TEST_P(PlanTest, OneBroadcastOperandPreventsAMerge) {
  Plan plan = reduce({5, 8}, {0, 1}).add(Role::Input, {1, 0}).plan();
  EXPECT_THAT(getExtents(plan.folded), ElementsAre(8, 5));
  EXPECT_EQ(plan.kernel, isSimt() ? Kernel::NestedRows : Kernel::Rows);
}

TEST_P(PlanTest, SortsFoldedDimensionsOnlyIfTheOperatorCommutes) {
  Fold transposed = reduce({5, 8}, {0, 1}).setStrides(kInput, {1, 5});
  EXPECT_THAT(getExtents(transposed.plan().folded), ElementsAre(40));
  transposed.spec.commutative = false;
  EXPECT_THAT(getExtents(transposed.plan().folded), ElementsAre(8, 5));
}

TEST_P(PlanTest, SortsKeptDimensionsByTheLargestOperand) {
  Fold fold = reduce({4, 6, 8}, {2}).setStrides(kInput, {1, 0, 0});
  EXPECT_THAT(getExtents(fold.add(Role::Input, {8, 32, 1}).plan().kept),
              ElementsAre(4, 6));
}

TEST_P(PlanTest, VectorsFollowTheUnitStride) {
  EXPECT_EQ(reduce({64, 64}, {1}).kernel(), Kernel::Rows);
  EXPECT_EQ(reduce({64, 64}, {0}).kernel(), Kernel::Columns);
  EXPECT_EQ(reduce({64, 64}, {0}).setStrides(kInput, {1, 64}).kernel(),
            Kernel::Rows);
}

TEST_P(PlanTest, GapsNeedAStridedKernel) {
  EXPECT_EQ(reduce({64, 64}, {1}).setStrides(kInput, {128, 2}).kernel(),
            Kernel::Strided);
  EXPECT_EQ(reduce({64, 64}, {0}).setStrides(kInput, {128, 2}).kernel(),
            isSimt() ? Kernel::Strided : Kernel::StridedColumns);
}

TEST_P(PlanTest, BroadcastAndIndexOperandsKeepTheVectors) {
  Fold fold = reduce({64, 64}, {1}).add(Role::Input, {4, 0});
  EXPECT_EQ(fold.add(Role::Index, {0, 1}).kernel(), Kernel::Rows);
}

TEST_P(PlanTest, NeverChoosesAKernelThatWasNotCompiled) {
  Fold fold = reduce({64, 64}, {1});
  fold.getTile(Kernel::Rows).lanes = 0;
  EXPECT_EQ(fold.kernel(), Kernel::Strided);
}

TEST_P(PlanTest, OnlySimtVectorsMustBeAligned) {
  Kernel misaligned = isSimt() ? Kernel::Strided : Kernel::Rows;
  EXPECT_EQ(reduce({64, 64}, {1}).setAddress(kInput, 16).kernel(),
            Kernel::Rows);
  EXPECT_EQ(reduce({64, 64}, {1}).setAddress(kInput, 8).kernel(), misaligned);
  EXPECT_EQ(reduce({64, 65}, {1}).kernel(), misaligned);
}

TEST_P(PlanTest, AReverseScanAlignsTheEndOfItsVectors) {
  Fold fold(GetParam(), {64}, {0}, /*isScan=*/true);
  fold.spec.direction = -1;
  for (int operand : {kInput, kOutput})
    fold.setStrides(operand, {-1}).setAddress(operand, 63 * 4);
  EXPECT_EQ(fold.kernel(), Kernel::Rows);
  EXPECT_EQ(fold.setAddress(kInput, 64 * 4).kernel(),
            isSimt() ? Kernel::Strided : Kernel::Rows);
}

TEST_P(PlanTest, LaunchesNothingForNoOutputs) {
  Plan plan = reduce({3, 0, 5}, {2}).plan();
  EXPECT_EQ(plan.kernel, Kernel::None);
  EXPECT_EQ(plan.groups, 0);
}

TEST_P(PlanTest, AnEmptyFoldStillWritesItsOutputs) {
  Plan plan = reduce({3, 0}, {1}).plan();
  EXPECT_EQ(plan.groups, 1);
  EXPECT_GE(plan.blockSteps, 3);
}

TEST_P(PlanTest, SplitsOneLongSliceButNotManyShortOnes) {
  EXPECT_GE(reduce({1 << 24}, {0}).plan().chunks, 64);
  EXPECT_EQ(reduce({1 << 16, 256}, {1}).plan().chunks, 1);
}

TEST_P(PlanTest, MergingAndSortingKeepTheSameElements) {
  for (int trial = 0; trial < 3000; ++trial) {
    Fold fold = makeRandom(10);
    Plan plan = fold.plan();
    for (bool folded : {false, true}) {
      Words extents, strides;
      for (int64_t dim = fold.spec.rank - 1; dim >= 0; --dim) {
        if (fold.isFolded(dim) != folded)
          continue;
        extents.push_back(fold.problem.extents[dim]);
        strides.push_back(fold.problem.operands[kInput].strides[dim]);
      }
      const Plan::Operand &input = plan.strides[kInput];
      Words expected = listOffsets(extents, strides.data());
      Words actual = listOffsets(getExtents(folded ? plan.folded : plan.kept),
                                 folded ? input.folded : input.kept);
      if (!folded || fold.spec.commutative) {
        std::ranges::sort(expected);
        std::ranges::sort(actual);
      }
      ASSERT_EQ(actual, expected) << "trial " << trial;
    }
  }
}

TEST_P(PlanTest, TheGridCoversEveryStepWithNoIdleWorkgroup) {
  for (int trial = 0; trial < 50000; ++trial) {
    Fold fold = makeRandom(kMaxBits).withSpecialKernels();
    Plan plan = fold.plan();
    SCOPED_TRACE(trial);
    ASSERT_EQ(plan.blocks, ceilDiv(plan.kept.count, plan.blockSteps));
    ASSERT_EQ(plan.chunks, std::max<int64_t>(
                               1, ceilDiv(plan.folded.count, plan.chunkSteps)));
    // The workgroups of a CPU's chain each take several shares.
    if (!isSimt() && fold.spec.isScan && plan.chunks > 1)
      ASSERT_LE(plan.groups, plan.blocks * plan.chunks);
    else
      ASSERT_EQ(plan.groups, plan.blocks * plan.chunks);
  }
}

TEST_P(PlanTest, TheGridStaysWithinItsLimits) {
  for (int trial = 0; trial < 50000; ++trial) {
    Fold fold = makeRandom(kMaxBits).withSpecialKernels();
    Plan plan = fold.plan();
    SCOPED_TRACE(trial);
    ASSERT_GE(plan.groups, 1);
    ASSERT_LE(plan.blocks * plan.chunks, INT32_MAX - plan.groups * !isSimt());
    // Each is a broadcast index's delta.
    ASSERT_LT(plan.blockSteps, 1 << 30);
    ASSERT_LT(plan.chunkSteps, 1 << 30);
  }
}

TEST_P(PlanTest, ASplitFoldHasControlWordsAndScratchForEachBlock) {
  int split = 0;
  for (int trial = 0; trial < 50000; ++trial) {
    Fold fold = makeRandom(kMaxBits).withSpecialKernels();
    Plan plan = fold.plan();
    SCOPED_TRACE(trial);
    if (plan.chunks == 1) {
      ASSERT_EQ(plan.scratchBytes, 0);
      continue;
    }
    ++split;
    if (fold.spec.looksBack) {
      int64_t teamBits = plan.teamHigh - plan.teamLow;
      ASSERT_EQ(plan.chunkSteps, fold.getTile(plan.kernel).unroll << teamBits);
      ASSERT_EQ((plan.chunks - 1) >> teamBits * plan.lookBackLevels, 0);
      ASSERT_GE(plan.descriptorWords, plan.chunks * plan.kept.count);
      ASSERT_GE(std::max(plan.scratchBytes / 8, kControlDescriptorWords),
                plan.descriptorWords);
      continue;
    }
    ASSERT_LE(plan.blocks, kMaxSplitBlocks);
    int64_t partials = fold.spec.isScan ? plan.blocks : plan.groups;
    ASSERT_GE(plan.scratchBytes,
              partials * fold.getTile(plan.kernel).partialBytes);
  }
  EXPECT_GT(split, 5000);
}

TEST_P(PlanTest, ScratchIsUnderTwoPercentOfALargeInput) {
  int large = 0;
  for (int trial = 0; trial < 50000; ++trial) {
    Fold fold = makeRandom(32).withSpecialKernels();
    int64_t bytes = 4;
    for (int64_t dim = 0; dim < fold.spec.rank; ++dim)
      bytes *= fold.problem.extents[dim];
    if (bytes < 64 << 20)
      continue;
    ++large;
    Plan plan = fold.plan();
    ASSERT_LT(plan.scratchBytes, bytes / 50)
        << "trial " << trial << ", " << getName(plan.kernel);
  }
  EXPECT_GT(large, 5000);
}

TEST_P(PlanTest, ShortRowsShareAVectorOrAStage) {
  Plan plan = reduce({1 << 20, 5}, {1}).withSpecialKernels().plan();
  ASSERT_EQ(plan.kernel, isSimt() ? Kernel::Slabs : Kernel::Packed);
  EXPECT_EQ(isSimt() ? plan.blockSteps : plan.packSlabs, isSimt() ? 768 : 3);
}

TEST_P(PlanTest, FewColumnsShareAVectorOrAStage) {
  Plan plan = Fold(GetParam(), {1 << 20, 3}, {0}, /*isScan=*/true)
                  .withSpecialKernels()
                  .plan();
  ASSERT_EQ(plan.kernel, isSimt() ? Kernel::Staged : Kernel::Packed);
  EXPECT_EQ(isSimt() ? plan.blockSteps : plan.packColumns, 3);
}

TEST_P(PlanTest, OnlyOnePieceOfMemoryIsPackedOrStaged) {
  Fold fold(GetParam(), {1 << 20, 3}, {0}, /*isScan=*/true);
  fold.withSpecialKernels().setStrides(kOutput, {4, 1});
  EXPECT_EQ(fold.kernel(), isSimt() ? Kernel::Strided : Kernel::Columns);
}

TEST(SimtPlanTest, StagesALongScanWhateverItsAlignment) {
  Fold fold(Machine::Simt, {1 << 20}, {0}, /*isScan=*/true);
  EXPECT_EQ(fold.withSpecialKernels().kernel(), Kernel::StagedRows);
  EXPECT_EQ(fold.setAddress(kInput, 4).kernel(), Kernel::Staged);
}
