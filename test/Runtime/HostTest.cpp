//===- HostTest.cpp - The host back end, names and errors -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceSuite.h"

#include <atomic>
#include <dlfcn.h>
#include <thread>

using namespace sweep::test;

const Backend &sweep::test::getBackend() {
  static const Backend backend{"host", "host:x86-64-v3", ""};
  return backend;
}

using HostTest = DeviceTest;

TEST_F(HostTest, LoadsNoOtherDriver) {
  expectLaunchWorks(2);
  EXPECT_EQ(dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD), nullptr);
  EXPECT_EQ(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), nullptr);
}

TEST_F(HostTest, AlignsBuffers) {
  auto address = [&](size_t bytes) {
    return reinterpret_cast<uintptr_t>(allocate(bytes));
  };
  for (size_t bytes : {1, 24, 40, 100})
    EXPECT_EQ(address(bytes) % 64, 0u);
  EXPECT_EQ(address(3 << 20) % (2 << 20), 0u);
}

TEST_F(HostTest, RefusesAMisalignedWorkspace) {
  auto *buffer = static_cast<char *>(allocate(1 << 16));
  EXPECT_FAILS(sweep_workspace_init(context, buffer + 8, 1 << 15),
               SWEEP_INVALID_ARGUMENT, "not aligned");
}

TEST_F(HostTest, AGroupMayWaitForAnEarlierOne) {
  static std::atomic<uint32_t> finished;
  static std::atomic<bool> stuck;
  finished = 0;
  kernel.host = [](const uint64_t *, uint32_t group) {
    auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (finished != group && !stuck) {
      if (std::chrono::steady_clock::now() > deadline)
        stuck = true;
      std::this_thread::yield();
    }
    ++finished;
  };
  ASSERT_OK(launch(200, {}, {}));
  EXPECT_FALSE(stuck);
  EXPECT_EQ(finished, 200u);
}

TEST(Names, AreChecked) {
  sweep_context *context = nullptr;
  EXPECT_FAILS(
      sweep_context_create("tpu", &context), SWEEP_INVALID_ARGUMENT,
      "unknown device 'tpu'; the known ones are cuda, hip, metal, host, "
      "opencl, level-zero");
  for (const char *name : {"host:", "host:x", "host:-1", "host:0x"})
    EXPECT_FAILS(sweep_context_create(name, &context), SWEEP_INVALID_ARGUMENT,
                 "not a device name");
  EXPECT_FAILS(sweep_context_create("host:1", &context), SWEEP_UNAVAILABLE,
               "no device 'host:1'");
  EXPECT_FAILS(sweep_context_check(nullptr), SWEEP_INVALID_ARGUMENT,
               "'context' is null");
}

TEST(Errors, MayQuoteTheCurrentMessage) {
  std::string inner(5000, 'x');
  sweep_fail(SWEEP_DRIVER_ERROR, "%s", inner.c_str());
  EXPECT_EQ(sweep_fail(SWEEP_DATA_ERROR, "outer: %s", sweep_last_error()),
            SWEEP_DATA_ERROR);
  EXPECT_EQ(sweep_last_error(), "outer: " + inner);
}

TEST(Errors, BelongToTheirThread) {
  sweep_fail(SWEEP_DRIVER_ERROR, "mine");
  std::thread([] { sweep_fail(SWEEP_DRIVER_ERROR, "theirs"); }).join();
  EXPECT_STREQ(sweep_last_error(), "mine");
}
