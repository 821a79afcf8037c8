//===- Context.cpp - Owned contexts and buffers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Context.h"

using namespace sweep::harness;

Expected<Context> Context::open(const std::string &device) {
  sweep_context *context = nullptr;
  if (Error error = toError(sweep_context_create(
          device.empty() ? nullptr : device.c_str(), &context)))
    return error;
  return Context(context);
}

Expected<Context> Context::openForTarget(const char *target) {
  sweep_context *context = nullptr;
  if (Error error = toError(sweep_context_create_for_target(target, &context)))
    return error;
  return Context(context);
}

const Context &Context::getHost() {
  static const Context host = llvm::cantFail(open("host"));
  return host;
}

Expected<Buffer> Context::allocate(size_t bytes) const {
  void *buffer = nullptr;
  if (Error error = toError(sweep_buffer_alloc(get(), bytes, &buffer)))
    return error;
  return Buffer(buffer, [owner = handle](void *freed) {
    sweep_buffer_free(owner.get(), freed);
  });
}
