//===- AllocationTest.cpp - The runtime when operator new fails -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep-c/Runtime.h"

#include <algorithm>
#include <cstdlib>
#include <gtest/gtest.h>
#include <new>
#include <utility>

static int live = 0;
/// The allocation that brings this to zero fails.
static int countdown = 0;

void *operator new(size_t bytes) {
  if (std::exchange(countdown, std::max(countdown - 1, 0)) == 1)
    throw std::bad_alloc();
  ++live;
  return std::malloc(bytes);
}

void operator delete(void *memory) noexcept {
  live -= memory != nullptr;
  std::free(memory);
}

void operator delete(void *memory, size_t) noexcept { operator delete(memory); }

static sweep_status useHost(sweep_context *&context) {
  const sweep_kernel kernel = {"idle", [](const uint64_t *, uint32_t) {}, 1, 0,
                               0};
  const sweep_module module = {SWEEP_ABI_VERSION, 1, &kernel, 1, "host",
                               nullptr,           0};
  void *buffer = nullptr;
  sweep_status status =
      context ? SWEEP_OK : sweep_context_create("host", &context);
  if (!status)
    status = sweep_workspace_acquire(context, 1 << 16, &buffer);
  if (!status)
    status = sweep_buffer_constant(context, 1, "data", 4, &buffer);
  return status ? status
                : sweep_launch(context, &module, 0, 1, nullptr, nullptr);
}

TEST(Allocation, AnyFailureIsReportedAndLeaksNothing) {
  // The list of devices lives as long as the process.
  sweep_context *context = nullptr;
  ASSERT_EQ(useHost(context), SWEEP_OK);
  sweep_context_destroy(context);

  int failures = 0;
  for (bool injected = true; injected; failures += injected) {
    int liveBefore = live;
    context = nullptr;
    countdown = failures + 1;
    sweep_status status = useHost(context);
    injected = std::exchange(countdown, 0) == 0;
    EXPECT_EQ(status, injected ? SWEEP_OUT_OF_MEMORY : SWEEP_OK);
    EXPECT_EQ(useHost(context), SWEEP_OK);
    sweep_context_destroy(context);
    EXPECT_EQ(live, liveBefore) << "failing allocation " << failures;
  }
  EXPECT_GE(failures, 5);
}
