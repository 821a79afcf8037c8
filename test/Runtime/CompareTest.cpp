//===- CompareTest.cpp - What passes a check ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compare.h"
#include "HarnessTestUtils.h"

using namespace sweep::harness;

/// Empty if `actual` passes.
static std::string judge(ScalarType type, StringRef actual,
                         ArrayRef<StringRef> runs) {
  std::vector<HostArray> arrays;
  for (StringRef run : runs)
    arrays.push_back(makeArray(type, run));
  return toString(compare(makeArray(type, actual), arrays));
}

static bool passes(ScalarType type, StringRef actual,
                   ArrayRef<StringRef> runs) {
  return judge(type, actual, runs).empty();
}

TEST(Compare, IntegersHaveNoTolerance) {
  EXPECT_TRUE(passes(i32, "[5]", {"[5]", "[9]"}));
  EXPECT_FALSE(passes(i32, "[6]", {"[5]", "[9]"}));
  EXPECT_FALSE(passes(i128, "[0x10000000000000005]", {"[5]"}));
}

TEST(Compare, TheFarthestRunSetsTheBoundOnBothSides) {
  for (ScalarType type : {f16, bf16, f32, f64}) {
    SCOPED_TRACE(type.getName());
    EXPECT_TRUE(passes(type, "[12]", {"[10]", "[8]", "[11]"}));
    EXPECT_TRUE(passes(type, "[8]", {"[10]", "[11]", "[12]"}));
    EXPECT_FALSE(passes(type, "[12.5]", {"[10]", "[8]", "[11]"}));
    EXPECT_FALSE(passes(type, "[10,11]", {"[10,10]", "[15,10]"}));
  }
}

TEST(Compare, WithoutABoundEveryBitCounts) {
  EXPECT_FALSE(passes(f32, "[1.0000001]", {"[1]", "[1]"}));
  EXPECT_FALSE(passes(f32, "[-0.0]", {"[0]", "[0]"}));
  EXPECT_TRUE(passes(f32, "[-0.0]", {"[0]", "[1e-9]"}));
}

TEST(Compare, NonFiniteValues) {
  EXPECT_TRUE(passes(f32, "[-nan]", {"[nan]"}));
  EXPECT_FALSE(passes(f32, "[nan]", {"[1]", "[2]"}));
  EXPECT_FALSE(passes(f32, "[1]", {"[nan]", "[1]"}));
  EXPECT_FALSE(passes(f32, "[1]", {"[inf]", "[inf]"}));
  EXPECT_TRUE(passes(f32, "[3e38]", {"[inf]", "[3e38]"}));
  EXPECT_TRUE(passes(f32, "[inf,nan,7]", {"[1,1,1]", "[inf,inf,nan]"}));
}

TEST(Compare, EachComplexPartHasItsOwnBound) {
  EXPECT_TRUE(passes(c64, "[1+3i]", {"[1+2i]", "[1+1i]"}));
  EXPECT_FALSE(passes(c64, "[2+2i]", {"[1+2i]", "[1+1i]"}));
}

TEST(Compare, ListsTheFirstMismatches) {
  EXPECT_EQ(judge(f32, "2x3=1,5:4", {"2x3=1", "2x3=1.5"}),
            "1 of 6 values differ from the reference\n"
            "  at [1, 2]: got 4, expected 1, bound 0.5");
  EXPECT_THAT(judge(i8, "100=0", {"100=1"}),
              testing::EndsWith("at [4]: got 0, expected 1"));
}
