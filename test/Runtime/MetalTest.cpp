//===- MetalTest.cpp - The Metal back end, on a mock ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockSuite.h"

#include <dlfcn.h>

using namespace sweep::test;

const Backend &sweep::test::getBackend() {
  static const Backend backend{
      "metal", "metal", "affine",
      dlopen(SWEEP_METAL_FRAMEWORK, RTLD_NOW) ? nullptr : dlerror()};
  return backend;
}

const MockBackend &sweep::test::getMockBackend() {
  static const MockBackend backend{1,
                                   1,
                                   "finds no GPU",
                                   {"commandBuffer", "dispatchThreadgroups"},
                                   UINT32_MAX};
  return backend;
}

using MetalTest = MockTest;

TEST_F(MetalTest, ReportsWhyALibraryDoesNotLoad) {
  useImage("nonsense");
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "cannot load the module: mock failure");
}

TEST_F(MetalTest, RefusesAWorkgroupBeyondThePipelinesLimit) {
  kernel.group_size = 512;
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "needs 512 threads");
}

TEST_F(MetalTest, WrapsAnotherContextsQueue) {
  expectLaunchWorks(1);
  void *queue = mock.stream;
  sweep_context *second = nullptr;
  ASSERT_OK(sweep_context_wrap("metal", queue, &second));
  // Closing the first leaves its queue to the second.
  close();
  context = second;
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, queue);
  EXPECT_EQ(sweep_context_device(context).device_type, kDLMetal);
}
