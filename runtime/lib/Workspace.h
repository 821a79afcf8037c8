//===- Workspace.h - Control words and scratch memory -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_WORKSPACE_H
#define SWEEP_RUNTIME_WORKSPACE_H

#include "Device.h"

namespace sweep::rt {

/// The buffer that a context's kernels share: its own, or one that the caller
/// lends. Faults survive every change of buffer.
class Workspace {
public:
  explicit Workspace(Device &device) : device(device) {}

  void *acquire(size_t bytes) {
    if (!current || bytes > currentBytes)
      grow(bytes);
    return current;
  }

  /// Switches to the caller's buffer, or with null back to the own one.
  void borrow(void *buffer, size_t bytes);
  bool isBorrowing(void *buffer) const {
    return buffer == current && current != own.get();
  }

  /// Returns and clears the SWEEP_FAULT bits.
  uint32_t takeFaults();

private:
  void grow(size_t bytes);
  /// Clears the control words of `buffer` and makes it current.
  void switchTo(void *buffer, size_t bytes);
  /// Moves the current buffer's faults to `faults`.
  void collectFaults();

  Device &device;
  Device::Buffer own;
  size_t ownBytes = 0;
  void *current = nullptr;
  size_t currentBytes = 0;
  uint32_t faults = 0;
};

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_WORKSPACE_H
