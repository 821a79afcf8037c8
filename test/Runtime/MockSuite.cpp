//===- MockSuite.cpp - What every back end does on its mock ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockSuite.h"

using namespace sweep::test;
using testing::ElementsAre;

void MockTest::TearDown() {
  mock.failingCall = -1;
  DeviceTest::TearDown();
  EXPECT_EQ(mock.liveObjects, 0);
}

void MockTest::failNextCall(int failure, size_t skipping) {
  mock.failingCall = mock.calls.size() + skipping;
  mock.failure = failure;
}

std::vector<std::string> MockTest::listDevices(std::string_view prefix) {
  size_t count = 0;
  const sweep_device_info *devices = sweep_list_devices(&count);
  std::vector<std::string> lines;
  for (const sweep_device_info &device : std::span(devices, count))
    if (std::string_view(device.name).starts_with(prefix))
      lines.push_back(std::string(device.name) + " " +
                      (device.target ? device.target : "unavailable") + " " +
                      device.description);
  return lines;
}

TEST(MockDeathTest, SaysWhyTheDriverIsUnavailable) {
  // Drivers load once, so this needs a process that has not tried yet.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto open = [] {
    getMock().failingCall = 0;
    getMock().failure = getMockBackend().noDevice;
    sweep_context *context = nullptr;
    sweep_status status = sweep_context_create(getBackend().device, &context);
    std::fputs(sweep_last_error(), stderr);
    std::exit(status);
  };
  EXPECT_EXIT(open(), testing::ExitedWithCode(SWEEP_UNAVAILABLE),
              std::string("is unavailable: .*") +
                  getMockBackend().whyUnavailable);
}

TEST_F(MockTest, ComesBeforeTheHost) {
  std::vector<std::string> all = listDevices("");
  auto position = [&](std::string_view name) {
    return std::ranges::find(all, listDevices(name).front());
  };
  EXPECT_LT(position(getBackend().device), position("host"));
}

TEST_F(MockTest, AWarmCallOnlyLaunches) {
  kernel.group_size = 256;
  auto call = [&] {
    void *workspace = nullptr;
    ASSERT_OK(sweep_workspace_acquire(context, 1 << 16, &workspace));
    ASSERT_OK(sweep_module_load(context, &module));
    ASSERT_OK(launch(3, {workspace, 1 << 15}, {workspace, 1 << 15}));
  };
  call();
  mock.calls.clear();
  call();
  mock.calls.erase(std::unique(mock.calls.begin(), mock.calls.end()),
                   mock.calls.end());
  EXPECT_EQ(mock.calls, getMockBackend().launchCalls);
  EXPECT_THAT(mock.geometry, ElementsAre(3, 1, 1, 256, 1, 1));
  EXPECT_FALSE(mock.pendingWork.empty());
}

TEST_F(MockTest, RefusesAGridBeyondTheLimit) {
  uint32_t limit = getMockBackend().maxGroups;
  if (limit == UINT32_MAX)
    GTEST_SKIP() << "this driver takes every count";
  kernel.group_size = 256;
  EXPECT_FAILS(launch(limit + 1, {}, {}), SWEEP_INVALID_ARGUMENT,
               "limit is " + std::to_string(limit));
}

TEST_F(MockTest, AnyFailingDriverCallIsReportedAndLeaksNothing) {
  auto useDevice = [&](sweep_context *&own) {
    sweep_buffer_ref buffers[2] = {{nullptr, 1 << 15}, {nullptr, 1 << 15}};
    uint64_t words[2] = {};
    double time = 0;
    return (own ||
            sweep_context_create(getBackend().device, &own) == SWEEP_OK) &&
           sweep_workspace_acquire(own, 1 << 16, &buffers[0].data) ==
               SWEEP_OK &&
           sweep_workspace_acquire(own, 1 << 16, &buffers[1].data) ==
               SWEEP_OK &&
           sweep_timer_start(own) == SWEEP_OK &&
           sweep_launch(own, &module, 0, 1, buffers, words) == SWEEP_OK &&
           sweep_timer_stop(own, &time) == SWEEP_OK &&
           sweep_context_check(own) == SWEEP_OK;
  };
  int liveBefore = mock.liveObjects;
  for (size_t position = 0;; ++position) {
    failNextCall(getMockBackend().unknownError, position);
    sweep_context *own = nullptr;
    bool succeeded = useDevice(own);
    bool injected = mock.calls.size() > mock.failingCall;
    EXPECT_NE(succeeded, injected) << mock.calls.back();
    mock.failingCall = -1;
    EXPECT_TRUE(useDevice(own))
        << "after failing call " << position << ": " << sweep_last_error();
    sweep_context_destroy(own);
    EXPECT_EQ(mock.liveObjects, liveBefore) << "failing call " << position;
    if (!injected) {
      EXPECT_GT(position, 10u);
      break;
    }
  }
}
