//===- HipTest.cpp - The HIP back end, on a mock driver -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CalledAlike.h"
#include "HipApi.h"
#include "MockSuite.h"

// Only the C functions, without their overloads.
#define __HIP_DISABLE_CPP_FUNCTIONS__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

using namespace sweep::test;
using namespace sweep::rt::streams;
using testing::ElementsAre;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SWEEP_COMPARE(result, name, parameters)                                \
  static_assert(Signature<result parameters>::fits(name));
#define SWEEP_COMPARE_SHARED(member, cuda, suffix, hip, parameters)            \
  SWEEP_COMPARE(Result, hip, parameters)
// NOLINTEND(bugprone-macro-parentheses)
SWEEP_HIP_FUNCTIONS(SWEEP_COMPARE)
SWEEP_STREAM_FUNCTIONS(SWEEP_COMPARE_SHARED)

// The mock checks the other constants by using them.
static_assert(sizeof(HipProperties) >= sizeof(hipDeviceProp_t));
static_assert(offsetof(HipProperties, gcnArchName) ==
              offsetof(hipDeviceProp_t, gcnArchName));
static_assert(errorInvalidImage == hipErrorInvalidImage);
static_assert(errorNoBinaryForGpu == hipErrorNoBinaryForGpu);

const Backend &sweep::test::getBackend() {
  static const Backend backend{"hip", "hip:gfx942", "gfx942"};
  return backend;
}

const MockBackend &sweep::test::getMockBackend() {
  static const MockBackend backend{hipErrorUnknown,
                                   hipErrorNoDevice,
                                   "hipErrorNoDevice",
                                   {"hipModuleLaunchKernel"},
                                   UINT32_MAX / 256};
  return backend;
}

using HipTest = MockTest;

TEST_F(HipTest, NamesEachChipWithoutItsFeatures) {
  EXPECT_THAT(listDevices("hip"),
              ElementsAre("hip hip:gfx942 Mock GPU, HIP 6.4",
                          "hip:1 hip:gfx1100 Mock GPU, HIP 6.4",
                          "hip:2 hip:gfx1201 Mock GPU, HIP 6.4"));
}

TEST_F(HipTest, RefusesAnotherChipsModuleWithoutLoadingIt) {
  module.target = "hip:gfx90a";
  useImage("gfx90a");
  EXPECT_FAILS(
      sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
      "built for hip:gfx90a, but device 'hip' needs --target hip:gfx942");
  sweep_context *none = nullptr;
  EXPECT_FAILS(sweep_context_create_for_target(module.target, &none),
               SWEEP_UNAVAILABLE, "no device here runs target 'hip:gfx90a'");
}

TEST_F(HipTest, WrapsAStreamOfAnotherGpuAndKeepsTheCallers) {
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipSetDevice(1), hipSuccess);
  ASSERT_EQ(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking),
            hipSuccess);
  ASSERT_EQ(hipSetDevice(2), hipSuccess);

  ASSERT_NO_FATAL_FAILURE(wrap(stream));
  EXPECT_EQ(sweep_context_device(context).device_type, kDLROCM);
  EXPECT_EQ(sweep_context_device(context).device_id, 1);
  module.target = "hip:gfx1100";
  useImage("gfx1100");
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, stream);

  ASSERT_NO_FATAL_FAILURE(wrap(nullptr));
  int current = 0;
  ASSERT_EQ(hipGetDevice(&current), hipSuccess);
  EXPECT_EQ(current, 2);
  ASSERT_EQ(hipStreamDestroy(stream), hipSuccess);
}
