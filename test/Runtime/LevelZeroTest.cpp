//===- LevelZeroTest.cpp - Level Zero, on a mock driver -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockSuite.h"

#include <level_zero/ze_api.h>

using namespace sweep::test;
using testing::ElementsAre;

const Backend &sweep::test::getBackend() {
  static const Backend backend{"level-zero", "opencl:gpu", "affine"};
  return backend;
}

const MockBackend &sweep::test::getMockBackend() {
  static const MockBackend backend{ZE_RESULT_ERROR_UNKNOWN,
                                   ZE_RESULT_ERROR_UNINITIALIZED,
                                   "no driver with a GPU",
                                   {"zeKernelSetArgumentValue",
                                    "zeCommandListAppendBarrier",
                                    "zeCommandListAppendLaunchKernel"},
                                   1 << 30};
  return backend;
}

using LevelZeroTest = MockTest;

TEST_F(LevelZeroTest, TakesTheSubgroupSizeFromTheDevice) {
  EXPECT_THAT(listDevices("level-zero"),
              ElementsAre("level-zero opencl:gpu Mock GPU, Level Zero",
                          "level-zero:1 opencl:gpu-simd32 Mock GPU, Level Zero",
                          "level-zero:2 opencl:gpu-simd8 Mock GPU, Level Zero",
                          "level-zero:3 unavailable Mock GPU, Level Zero has "
                          "no subgroups of 8, 16 or 32"));

  module.target = "opencl:gpu-simd32";
  ASSERT_OK(sweep_module_load(context, &module));
  sweep_context *narrow = nullptr;
  ASSERT_OK(sweep_context_create("level-zero:2", &narrow));
  EXPECT_FAILS(sweep_module_load(narrow, &module), SWEEP_INCOMPATIBLE,
               "needs --target opencl:gpu-simd8");
  sweep_context_destroy(narrow);
}

TEST_F(LevelZeroTest, RefusesACpusSchedules) {
  module.target = "opencl:cpu";
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "built for opencl:cpu");
}

TEST_F(LevelZeroTest, ReportsTheBuildLog) {
  useImage("nonsense");
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "line 1: syntax error");
}

TEST_F(LevelZeroTest, RefusesAWorkgroupBeyondTheLimits) {
  kernel.group_size = 512;
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "512 threads");
  kernel.group_size = 256;
  useImage("greedy");
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "1048576 bytes");
}

TEST_F(LevelZeroTest, AllocatesBeyondTheDefaultLimit) {
  EXPECT_NE(allocate(1 << 25), nullptr);
}

TEST_F(LevelZeroTest, WrapsACommandListOfAnotherGpu) {
  uint32_t count = 4;
  ze_device_handle_t gpus[4];
  ze_context_handle_t callers = nullptr;
  ze_command_list_handle_t list = nullptr;
  ze_context_desc_t plain = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_command_queue_desc_t compute = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     nullptr, 1};
  zeDeviceGet(nullptr, &count, gpus);
  zeContextCreate(nullptr, &plain, &callers);
  zeCommandListCreateImmediate(callers, gpus[1], &compute, &list);

  ASSERT_NO_FATAL_FAILURE(wrap(list));
  EXPECT_EQ(sweep_context_device(context).device_type, SWEEP_DL_ONEAPI);
  EXPECT_EQ(sweep_context_device(context).device_id, 1);
  module.target = "opencl:gpu-simd32";
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, list);

  close();
  zeCommandListDestroy(list);
  zeContextDestroy(callers);
}
