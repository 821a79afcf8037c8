//===- DeviceSuite.h - Tests that every back end passes ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_RUNTIME_DEVICESUITE_H
#define SWEEP_TEST_RUNTIME_DEVICESUITE_H

#include "sweep-c/Runtime.h"

#include <gmock/gmock.h>

#define ASSERT_OK(call) ASSERT_EQ(call, SWEEP_OK) << sweep_last_error()

#define EXPECT_FAILS(call, status, text)                                       \
  do {                                                                         \
    EXPECT_EQ(call, status);                                                   \
    EXPECT_THAT(sweep_last_error(), testing::HasSubstr(text));                 \
  } while (false)

namespace sweep::test {

struct Backend {
  const char *device;
  const char *target;
  /// Holds the kernel of AffineKernel.h.
  std::string image;
  /// Why the back end cannot be tested here, or null.
  const char *skipReason = nullptr;
  uint32_t groupSize = 1;
};

/// Each test executable defines this.
const Backend &getBackend();

/// An open context, and a module for it.
class DeviceTest : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  /// Freed after the test.
  void *allocate(size_t bytes);
  sweep_status launch(uint32_t groups, sweep_buffer_ref in,
                      sweep_buffer_ref out, uint64_t scale = 1,
                      uint64_t shift = 0);
  /// Launches on fresh data and checks the outputs and their neighbours.
  void expectLaunchWorks(uint32_t groups);
  /// Replaces the context by one on the caller's stream.
  void wrap(void *stream);
  /// Frees the buffers and the context.
  void close();

  void useImage(std::string_view image) {
    module.image = image.data();
    module.image_bytes = image.size();
  }

  sweep_context *context = nullptr;
  sweep_kernel kernel{};
  sweep_module module{};

private:
  std::vector<void *> buffers;
};

} // namespace sweep::test

#endif // SWEEP_TEST_RUNTIME_DEVICESUITE_H
