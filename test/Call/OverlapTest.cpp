//===- OverlapTest.cpp - Overlap of strided views -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Overlap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

using namespace sweep::call;

namespace {
struct Array {
  int64_t offset, elementBytes;
  std::vector<int64_t> shape, strides;
  void *buffer = nullptr;

  operator View() const {
    return {{buffer, offset},
            elementBytes,
            std::ssize(shape),
            shape.data(),
            strides.data()};
  }

  /// Each byte of each element.
  std::multiset<int64_t> listBytes() const {
    std::multiset<int64_t> bytes;
    auto extend = [&](int64_t count, int64_t step) {
      std::multiset<int64_t> next;
      for (int64_t byte : bytes)
        for (int64_t i = 0; i < count; ++i)
          next.insert(byte + i * step);
      bytes = std::move(next);
    };
    bytes.insert(offset);
    extend(elementBytes, 1);
    for (size_t dim = 0; dim < shape.size(); ++dim)
      extend(shape[dim], strides[dim] * elementBytes);
    return bytes;
  }
};

class OverlapTest : public testing::Test {
protected:
  int64_t pick(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine() % (high - low + 1));
  }

  Array makeRandom() {
    Array array{pick(-40, 40), int64_t{1} << pick(0, 3), {}, {}};
    for (int64_t rank = pick(0, 3); rank > 0; --rank) {
      array.shape.push_back(pick(0, 19) == 0 ? 0 : pick(1, 4));
      array.strides.push_back(pick(-12, 12));
    }
    return array;
  }

private:
  std::mt19937_64 engine{1}; // NOLINT(bugprone-random-generator-seed)
};
} // namespace

TEST_F(OverlapTest, AgreesWithListingEveryByte) {
  constexpr int kTrials = 20000;
  int overlapping = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Array a = makeRandom(), b = makeRandom();
    std::multiset<int64_t> bytes = a.listBytes();
    bool expected = std::ranges::any_of(
        b.listBytes(), [&](int64_t byte) { return bytes.contains(byte); });
    ASSERT_EQ(overlaps(a, b), expected) << "trial " << trial;
    overlapping += expected;
  }
  EXPECT_GT(overlapping, kTrials / 10);
  EXPECT_LT(overlapping, kTrials * 9 / 10);
}

TEST_F(OverlapTest, FindsEveryViewThatRepeatsAByte) {
  int repeating = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    Array array = makeRandom();
    std::multiset<int64_t> bytes = array.listBytes();
    if (std::ranges::adjacent_find(bytes) == bytes.end())
      continue;
    ASSERT_TRUE(overlapsItself(array)) << "trial " << trial;
    ++repeating;
  }
  EXPECT_GT(repeating, 1000);
}

TEST_F(OverlapTest, SlicesOfADenseArrayDoNotOverlapThemselves) {
  EXPECT_FALSE(overlapsItself(Array{0, 4, {3, 5}, {5, 1}}));
  EXPECT_FALSE(overlapsItself(Array{0, 4, {3, 5}, {1, 3}}));
  EXPECT_FALSE(overlapsItself(Array{0, 4, {3, 3}, {-5, 2}}));
  EXPECT_FALSE(overlapsItself(Array{0, 4, {1, 5, 1}, {0, 1, 1}}));
  EXPECT_FALSE(overlapsItself(Array{0, 4, {0, 5}, {0, 0}}));
}

TEST_F(OverlapTest, SeparatesLargeInterleavedViews) {
  constexpr int64_t kRows = int64_t{1} << 33;
  Array even{0, 4, {kRows}, {2}}, odd{4, 4, {kRows}, {2}};
  EXPECT_FALSE(overlaps(even, odd));
  Array left{0, 1, {kRows, 50}, {100, 1}}, right{50, 1, {kRows, 50}, {100, 1}};
  EXPECT_FALSE(overlaps(left, right));
  --right.offset;
  EXPECT_TRUE(overlaps(left, right));
}

TEST_F(OverlapTest, DifferentBuffersNeverOverlap) {
  char other = 0;
  Array a{0, 4, {8}, {1}}, b{0, 4, {8}, {1}, &other};
  EXPECT_FALSE(overlaps(a, b));
  EXPECT_FALSE(isSameView(a, b));
}

TEST_F(OverlapTest, SameViewIgnoresOnlyTheStridesOfUnitExtents) {
  Array view{8, 4, {1, 4}, {4, 1}};
  EXPECT_TRUE(isSameView(view, Array{8, 4, {1, 4}, {99, 1}}));
  EXPECT_FALSE(isSameView(view, Array{8, 4, {1, 4}, {4, 2}}));
  EXPECT_FALSE(isSameView(view, Array{8, 4, {1, 3}, {4, 1}}));
  EXPECT_FALSE(isSameView(view, Array{8, 2, {1, 4}, {4, 1}}));
  EXPECT_FALSE(isSameView(view, Array{4, 4, {1, 4}, {4, 1}}));
}
