//===- Device.cpp - What back ends have in common -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include <algorithm>

using namespace sweep::rt;

Device::Buffer Device::createBuffer(size_t bytes) {
  return Buffer(allocate(std::max<size_t>(bytes, 1)), {this});
}

void Device::startTimer() {
  synchronize();
  timerStart = std::chrono::steady_clock::now();
}

double Device::stopTimer() {
  synchronize();
  auto elapsed = std::chrono::steady_clock::now() - timerStart;
  return std::chrono::duration<double, std::micro>(elapsed).count();
}
