//===- DeviceSuite.cpp - Tests that every back end passes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceSuite.h"
#include "AffineKernel.h"

#include <chrono>
#include <numeric>

using namespace sweep::test;
using testing::Each;

static constexpr size_t controlBytes = SWEEP_WORKSPACE_CONTROL_BYTES;

void DeviceTest::SetUp() {
  const Backend &backend = getBackend();
  if (backend.skipReason)
    GTEST_SKIP() << backend.skipReason;
  kernel = {"affine", affine, backend.groupSize, /*num_buffers=*/2,
            /*num_words=*/2};
  module = {SWEEP_ABI_VERSION,
            1,
            &kernel,
            /*id=*/7,
            backend.target,
            backend.image.data(),
            backend.image.size()};
  ASSERT_OK(sweep_context_create(backend.device, &context));
}

void DeviceTest::TearDown() { close(); }

void DeviceTest::close() {
  for (void *buffer : buffers)
    sweep_buffer_free(context, buffer);
  buffers.clear();
  sweep_context_destroy(std::exchange(context, nullptr));
}

void DeviceTest::wrap(void *stream) {
  close();
  ASSERT_OK(sweep_context_wrap(getBackend().device, stream, &context));
}

void *DeviceTest::allocate(size_t bytes) {
  void *buffer = nullptr;
  EXPECT_EQ(sweep_buffer_alloc(context, bytes, &buffer), SWEEP_OK);
  return buffers.emplace_back(buffer);
}

sweep_status DeviceTest::launch(uint32_t groups, sweep_buffer_ref in,
                                sweep_buffer_ref out, uint64_t scale,
                                uint64_t shift) {
  sweep_buffer_ref refs[] = {in, out};
  uint64_t words[] = {scale, shift};
  return sweep_launch(context, &module, 0, groups, refs, words);
}

void DeviceTest::expectLaunchWorks(uint32_t groups) {
  std::vector<uint64_t> data(groups + 3);
  std::iota(data.begin(), data.end(), 0);
  size_t bytes = data.size() * sizeof(uint64_t);
  void *in = allocate(bytes);
  void *out = allocate(bytes);
  ASSERT_OK(sweep_buffer_write(context, in, 0, data.data(), bytes));
  ASSERT_OK(sweep_buffer_write(context, out, 0, data.data(), bytes));

  constexpr uint64_t shift = uint64_t{5} << 40;
  ASSERT_OK(launch(groups, {in, 16}, {out, 8}, 3, shift));
  std::vector<uint64_t> expected = data;
  for (uint32_t i = 0; i < groups; ++i)
    expected[i + 1] = data[i + 2] * 3 + shift;
  ASSERT_OK(sweep_buffer_read(context, out, 0, data.data(), bytes));
  EXPECT_EQ(data, expected);
}

TEST_F(DeviceTest, LaunchesAnyNumberOfGroups) {
  for (uint32_t groups : {0, 1, 2, 1000})
    expectLaunchWorks(groups);
}

TEST_F(DeviceTest, LaunchesInOrder) {
  uint64_t value = 1;
  void *buffer = allocate(sizeof(value));
  ASSERT_OK(sweep_buffer_write(context, buffer, 0, &value, sizeof(value)));
  for (uint64_t digit : {2, 3, 4})
    ASSERT_OK(launch(1, {buffer, 0}, {buffer, 0}, 10, digit));
  ASSERT_OK(sweep_buffer_read(context, buffer, 0, &value, sizeof(value)));
  EXPECT_EQ(value, 1234u);
}

TEST_F(DeviceTest, CopiesAtAnOffset) {
  void *buffer = allocate(8);
  ASSERT_OK(sweep_buffer_write(context, buffer, 0, "abcdefgh", 8));
  ASSERT_OK(sweep_buffer_write(context, buffer, 3, "XY", 2));
  char text[5] = "";
  ASSERT_OK(sweep_buffer_read(context, buffer, 2, text, 4));
  EXPECT_STREQ(text, "cXYf");
}

TEST_F(DeviceTest, TakesEmptyBuffers) {
  void *buffer = allocate(0);
  EXPECT_NE(buffer, nullptr);
  ASSERT_OK(sweep_buffer_write(context, buffer, 0, nullptr, 0));
  ASSERT_OK(sweep_buffer_read(context, buffer, 0, nullptr, 0));
}

TEST_F(DeviceTest, SurvivesAFailedAllocation) {
  constexpr size_t huge = size_t{1} << 60;
  void *buffer = nullptr;
  void *workspace = nullptr;
  ASSERT_OK(sweep_workspace_acquire(context, 0, &workspace));
  EXPECT_FAILS(sweep_buffer_alloc(context, huge, &buffer), SWEEP_OUT_OF_MEMORY,
               std::to_string(huge));
  EXPECT_EQ(sweep_workspace_acquire(context, huge, &buffer),
            SWEEP_OUT_OF_MEMORY);
  ASSERT_OK(sweep_workspace_acquire(context, 0, &buffer));
  EXPECT_EQ(buffer, workspace);
  expectLaunchWorks(4);
}

TEST_F(DeviceTest, CopiesAConstantOnce) {
  void *first = nullptr, *again = nullptr, *other = nullptr;
  ASSERT_OK(sweep_buffer_constant(context, 1, "one", 4, &first));
  ASSERT_OK(sweep_buffer_constant(context, 2, "two", 4, &other));
  ASSERT_OK(sweep_buffer_constant(context, 1, "???", 4, &again));
  EXPECT_EQ(first, again);
  EXPECT_NE(first, other);
  char text[4];
  ASSERT_OK(sweep_buffer_read(context, again, 0, text, 4));
  EXPECT_STREQ(text, "one");
}

TEST_F(DeviceTest, WorkspaceInitClearsOnlyControlWords) {
  std::vector<char> bytes(controlBytes + 64, 'x');
  void *buffer = allocate(bytes.size());
  ASSERT_OK(sweep_buffer_write(context, buffer, 0, bytes.data(), bytes.size()));
  ASSERT_OK(sweep_workspace_init(context, buffer, bytes.size()));
  ASSERT_OK(sweep_buffer_read(context, buffer, 0, bytes.data(), bytes.size()));
  EXPECT_THAT(std::vector(bytes.begin(), bytes.begin() + controlBytes),
              Each(0));
  EXPECT_THAT(std::vector(bytes.begin() + controlBytes, bytes.end()),
              Each('x'));
}

TEST_F(DeviceTest, CallersWorkspaceNeverGrows) {
  void *lent = allocate(controlBytes);
  void *buffer = nullptr;
  EXPECT_FAILS(sweep_workspace_init(context, lent, 64), SWEEP_INVALID_ARGUMENT,
               "at least 16384 bytes");
  ASSERT_OK(sweep_workspace_init(context, lent, controlBytes));
  ASSERT_OK(sweep_workspace_acquire(context, controlBytes, &buffer));
  EXPECT_EQ(buffer, lent);
  EXPECT_FAILS(sweep_workspace_acquire(context, 20000, &buffer),
               SWEEP_INVALID_ARGUMENT, "20000 bytes");
  ASSERT_OK(sweep_workspace_init(context, nullptr, 0));
  ASSERT_OK(sweep_workspace_acquire(context, 20000, &buffer));
  EXPECT_NE(buffer, lent);
}

TEST_F(DeviceTest, FaultSticksUntilChecked) {
  auto expectFaultSurvives = [&](auto change) {
    void *workspace = nullptr;
    ASSERT_OK(sweep_workspace_acquire(context, 0, &workspace));
    ASSERT_OK(
        launch(1, {workspace, 0}, {workspace, 0}, 0, SWEEP_FAULT_ASSERTION));
    ASSERT_OK(change());
    EXPECT_FAILS(sweep_context_check(context), SWEEP_DATA_ERROR, "assertion");
    ASSERT_OK(sweep_context_check(context));
  };
  void *grown = nullptr;
  void *lent = nullptr;
  ASSERT_OK(sweep_buffer_alloc(context, controlBytes, &lent));
  auto lend = [&] { return sweep_workspace_init(context, lent, controlBytes); };

  expectFaultSurvives([] { return SWEEP_OK; });
  expectFaultSurvives(
      [&] { return sweep_workspace_acquire(context, 1 << 20, &grown); });
  expectFaultSurvives(lend);
  // This time the buffer that holds the fault is prepared again.
  expectFaultSurvives(lend);
  expectFaultSurvives([&] {
    sweep_buffer_free(context, lent);
    return SWEEP_OK;
  });
}

TEST_F(DeviceTest, RefusesAnotherAbiVersion) {
  ASSERT_OK(sweep_module_load(context, &module));
  module.abi_version = 99;
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "ABI version 99");
}

TEST_F(DeviceTest, RefusesAnotherBackEndsModule) {
  module.target = "vulkan";
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "built for vulkan");
}

TEST_F(DeviceTest, RefusesBadLaunches) {
  EXPECT_FAILS(sweep_launch(context, &module, 1, 1, nullptr, nullptr),
               SWEEP_INVALID_ARGUMENT, "no kernel 1");
  EXPECT_FAILS(sweep_launch(context, &module, 0, 1, nullptr, nullptr),
               SWEEP_INVALID_ARGUMENT, "'buffers' is null");
  ++module.id;
  kernel.num_words = SWEEP_MAX_KERNEL_WORDS - 3;
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INVALID_ARGUMENT,
               "513 words");
}

TEST_F(DeviceTest, TimesInMicroseconds) {
  using Clock = std::chrono::steady_clock;
  double measured = 0;
  EXPECT_FAILS(sweep_timer_stop(context, &measured), SWEEP_INVALID_ARGUMENT,
               "not been started");
  expectLaunchWorks(1);
  Clock::time_point start = Clock::now();
  ASSERT_OK(sweep_timer_start(context));
  expectLaunchWorks(100000);
  ASSERT_OK(sweep_timer_stop(context, &measured));
  std::chrono::duration<double, std::micro> wall = Clock::now() - start;
  EXPECT_LE(measured, wall.count());
  EXPECT_GT(measured, wall.count() / 500);
}

TEST_F(DeviceTest, OpensByTarget) {
  sweep_context *chosen = nullptr;
  ASSERT_OK(sweep_context_create_for_target(module.target, &chosen));
  EXPECT_EQ(sweep_module_load(chosen, &module), SWEEP_OK) << sweep_last_error();
  sweep_context_destroy(chosen);
}
