//===- MockSuite.h - What every back end does on its mock -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_RUNTIME_MOCKSUITE_H
#define SWEEP_TEST_RUNTIME_MOCKSUITE_H

#include "DeviceSuite.h"
#include "MockDriver.h"

namespace sweep::test {

struct MockBackend {
  /// The driver's codes for an unknown error, and for having no GPU.
  int unknownError, noDevice;
  /// What the runtime then says.
  const char *whyUnavailable;
  /// The calls that a launch makes, without repeats.
  std::vector<std::string> launchCalls;
  /// The most workgroups of 256 threads.
  uint32_t maxGroups;
};

/// Each test executable defines this.
const MockBackend &getMockBackend();

/// Fails if a test leaks one of the driver's objects.
class MockTest : public DeviceTest {
protected:
  void TearDown() override;
  void failNextCall(int failure, size_t skipping = 0);
  /// The listed devices' names and targets that start with `prefix`.
  static std::vector<std::string> listDevices(std::string_view prefix);

  MockDriver &mock = getMock();
};

} // namespace sweep::test

#endif // SWEEP_TEST_RUNTIME_MOCKSUITE_H
