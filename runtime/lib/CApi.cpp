//===- CApi.cpp - The C entry points --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks arguments and turns failures into statuses.
//
//===----------------------------------------------------------------------===//

#include "Context.h"
#include "Error.h"

using namespace sweep::rt;

struct sweep_context : Context {
  using Context::Context;
};

template <typename T>
static T *nonNull(T *pointer, const char *name) {
  if (!pointer)
    fail(SWEEP_INVALID_ARGUMENT, "'%s' is null", name);
  return pointer;
}

template <typename Body>
static sweep_status withContext(sweep_context *context, Body &&body) {
  return guard([&] { body(*nonNull(context, "context")); });
}

template <typename Open>
static sweep_status createContext(sweep_context **context, Open &&open) {
  return guard([&] {
    *nonNull(context, "context") = nullptr;
    *context = new sweep_context(open());
  });
}

const sweep_device_info *sweep_list_devices(size_t *count) {
  std::span<const sweep_device_info> devices;
  guard([&] { devices = listDevices(); });
  if (count)
    *count = devices.size();
  return devices.data();
}

sweep_status sweep_context_create(const char *device, sweep_context **context) {
  return createContext(context, [&] {
    return openDevice(device ? device : listDevices().front().name);
  });
}

sweep_status sweep_context_create_for_target(const char *target,
                                             sweep_context **context) {
  return createContext(
      context, [&] { return openDeviceForTarget(nonNull(target, "target")); });
}

sweep_status sweep_context_wrap(const char *device, void *stream,
                                sweep_context **context) {
  return createContext(
      context, [&] { return wrapStream(nonNull(device, "device"), stream); });
}

void sweep_context_destroy(sweep_context *context) {
  if (!context)
    return;
  // Kernels must finish before their modules are unloaded.
  sweep_context_synchronize(context);
  delete context;
}

const sweep_device_info *sweep_context_info(const sweep_context *context) {
  return context ? &context->getInfo() : nullptr;
}

DLDevice sweep_context_device(const sweep_context *context) {
  return context ? context->getDevice().getId() : DLDevice{kDLCPU, -1};
}

sweep_status sweep_context_synchronize(sweep_context *context) {
  return withContext(context, [](Context &c) { c.getDevice().synchronize(); });
}

sweep_status sweep_context_check(sweep_context *context) {
  return withContext(context, [](Context &c) { c.check(); });
}

sweep_status sweep_buffer_alloc(sweep_context *context, size_t bytes,
                                void **buffer) {
  return withContext(context, [&](Context &c) {
    *nonNull(buffer, "buffer") = nullptr;
    *buffer = c.getDevice().createBuffer(bytes).release();
  });
}

void sweep_buffer_free(sweep_context *context, void *buffer) {
  if (!context || !buffer)
    return;
  if (context->getWorkspace().isBorrowing(buffer))
    sweep_workspace_init(context, nullptr, 0);
  context->getDevice().release(buffer);
}

sweep_status sweep_buffer_write(sweep_context *context, void *buffer,
                                size_t offset, const void *from, size_t bytes) {
  return withContext(context, [&](Context &c) {
    if (bytes)
      c.getDevice().write(nonNull(buffer, "buffer"), offset,
                          nonNull(from, "from"), bytes);
  });
}

sweep_status sweep_buffer_read(sweep_context *context, void *buffer,
                               size_t offset, void *to, size_t bytes) {
  return withContext(context, [&](Context &c) {
    if (bytes)
      c.getDevice().read(nonNull(buffer, "buffer"), offset, nonNull(to, "to"),
                         bytes);
  });
}

sweep_status sweep_buffer_constant(sweep_context *context, uint64_t id,
                                   const void *data, size_t bytes,
                                   void **buffer) {
  return withContext(context, [&](Context &c) {
    if (bytes)
      nonNull(data, "data");
    *nonNull(buffer, "buffer") = c.getConstant(id, data, bytes);
  });
}

sweep_status sweep_workspace_init(sweep_context *context, void *buffer,
                                  size_t bytes) {
  return withContext(
      context, [&](Context &c) { c.getWorkspace().borrow(buffer, bytes); });
}

sweep_status sweep_workspace_acquire(sweep_context *context, size_t bytes,
                                     void **buffer) {
  return withContext(context, [&](Context &c) {
    *nonNull(buffer, "buffer") = c.getWorkspace().acquire(bytes);
  });
}

sweep_status sweep_module_load(sweep_context *context,
                               const sweep_module *module) {
  return withContext(
      context, [&](Context &c) { c.getProgram(*nonNull(module, "module")); });
}

sweep_status sweep_launch(sweep_context *context, const sweep_module *module,
                          uint32_t kernel, uint32_t groups,
                          const sweep_buffer_ref *buffers,
                          const uint64_t *words) {
  return withContext(context, [&](Context &c) {
    Program &program = c.getProgram(*nonNull(module, "module"));
    if (kernel >= module->num_kernels)
      fail(SWEEP_INVALID_ARGUMENT, "there is no kernel %u: the module has %u",
           kernel, module->num_kernels);
    const sweep_kernel &signature = module->kernels[kernel];
    if (signature.num_buffers)
      nonNull(buffers, "buffers");
    if (signature.num_words)
      nonNull(words, "words");
    if (groups)
      program.launch({signature, kernel, groups, buffers, words});
  });
}

sweep_status sweep_timer_start(sweep_context *context) {
  return withContext(context, [](Context &c) { c.startTimer(); });
}

sweep_status sweep_timer_stop(sweep_context *context, double *microseconds) {
  return withContext(context, [&](Context &c) {
    *nonNull(microseconds, "microseconds") = c.stopTimer();
  });
}
