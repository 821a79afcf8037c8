//===- CpuFeaturesTest.cpp - Tests of the CPU's feature bits --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CpuFeatures.h"

#include <gtest/gtest.h>

using namespace sweep::call;

#define EXPECT_AS_BUILTIN(name)                                                \
  EXPECT_EQ(hasCpuFeature(getCpuFeatureBit(name)),                             \
            __builtin_cpu_supports(name) != 0)

// Common and rare features of several words, by names that GCC 12 knows.
TEST(CpuFeatures, MatchTheBuiltin) {
  EXPECT_AS_BUILTIN("sse3");
  EXPECT_AS_BUILTIN("avx2");
  EXPECT_AS_BUILTIN("xop");
  EXPECT_AS_BUILTIN("avx512f");
  EXPECT_AS_BUILTIN("gfni");
  EXPECT_AS_BUILTIN("avx512bf16");
  EXPECT_AS_BUILTIN("lzcnt");
  EXPECT_AS_BUILTIN("amx-tile");
  EXPECT_AS_BUILTIN("avxvnni");
  EXPECT_AS_BUILTIN("avx512fp16");
}
