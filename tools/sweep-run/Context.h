//===- Context.h - Owned contexts and buffers -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_CONTEXT_H
#define SWEEP_RUN_CONTEXT_H

#include "Support.h"

#include <memory>

namespace sweep::harness {

/// Keeps its context open.
using Buffer = std::shared_ptr<void>;

/// Copies refer to the same context, and so serve the same one thread.
class Context {
public:
  /// An empty name opens the best device.
  static Expected<Context> open(const std::string &device);
  static Expected<Context> openForTarget(const char *target);
  /// The context that holds host arrays.
  static const Context &getHost();

  sweep_context *get() const { return handle.get(); }
  const sweep_device_info &getInfo() const {
    return *sweep_context_info(get());
  }
  bool isHost() const {
    return sweep_context_device(get()).device_type == kDLCPU;
  }

  Expected<Buffer> allocate(size_t bytes) const;

private:
  explicit Context(sweep_context *owned)
      : handle(owned, sweep_context_destroy) {}

  std::shared_ptr<sweep_context> handle;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_CONTEXT_H
