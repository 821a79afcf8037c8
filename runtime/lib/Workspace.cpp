//===- Workspace.cpp - Control words and scratch memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"
#include "Error.h"

#include <algorithm>
#include <utility>

using namespace sweep::rt;

static constexpr size_t controlBytes = SWEEP_WORKSPACE_CONTROL_BYTES;

void Workspace::borrow(void *buffer, size_t bytes) {
  if (!buffer)
    return switchTo(own.get(), ownBytes);
  if (bytes < controlBytes)
    fail(SWEEP_INVALID_ARGUMENT,
         "a workspace needs at least %zu bytes, but has %zu", controlBytes,
         bytes);
  if (!sweep_has_buffer_handles(device.getId()) &&
      reinterpret_cast<uintptr_t>(buffer) % bufferAlignment)
    fail(SWEEP_INVALID_ARGUMENT,
         "the workspace at %p is not aligned to %zu bytes", buffer,
         bufferAlignment);
  switchTo(buffer, bytes);
}

uint32_t Workspace::takeFaults() {
  collectFaults();
  return std::exchange(faults, 0);
}

void Workspace::grow(size_t bytes) {
  if (current != own.get())
    fail(SWEEP_INVALID_ARGUMENT,
         "the call needs a workspace of %zu bytes, but the one given to "
         "sweep_workspace_init has %zu",
         bytes, currentBytes);
  // Growing waits for the device, so slowly rising sizes must not each do it.
  bytes = std::max({bytes, controlBytes, ownBytes + ownBytes / 2});
  Device::Buffer larger = device.createBuffer(bytes);
  switchTo(larger.get(), bytes);
  own = std::move(larger);
  ownBytes = bytes;
}

void Workspace::switchTo(void *buffer, size_t bytes) {
  static constexpr std::array<char, controlBytes> zeros{};
  collectFaults();
  if (buffer)
    device.write(buffer, 0, zeros.data(), zeros.size());
  current = buffer;
  currentBytes = bytes;
}

void Workspace::collectFaults() {
  if (!current)
    return;
  uint32_t word = 0;
  device.read(current, 0, &word, sizeof(word));
  faults |= word;
  if (std::exchange(word, 0))
    device.write(current, 0, &word, sizeof(word));
}
