//===- AnyDeviceTest.cpp - The suite, on a device that lit names ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceSuite.h"

#include <fstream>

using namespace sweep::test;

const Backend &sweep::test::getBackend() {
  static const Backend backend = [] {
    const char *target = std::getenv("SWEEP_TEST_TARGET");
    std::ifstream image(std::getenv("SWEEP_TEST_IMAGE"), std::ios::binary);
    return Backend{.device = std::getenv("SWEEP_TEST_DEVICE"),
                   .target = target,
                   .image = {std::istreambuf_iterator(image), {}},
                   .groupSize =
                       target == std::string_view("opencl:cpu") ? 1u : 256u};
  }();
  return backend;
}
