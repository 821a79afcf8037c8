//===- Context.cpp - A device and what is kept on it ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Context.h"
#include "Error.h"

#include <utility>

using namespace sweep::rt;

void *Context::getConstant(uint64_t id, const void *data, size_t bytes) {
  if (auto found = constants.find(id); found != constants.end())
    return found->second.get();
  Device::Buffer buffer = device->createBuffer(bytes);
  if (bytes)
    device->write(buffer.get(), 0, data, bytes);
  return constants.emplace(id, std::move(buffer)).first->second.get();
}

static void verifyKernels(const sweep_module &module) {
  for (const sweep_kernel &kernel :
       std::span(module.kernels, module.num_kernels)) {
    size_t words = size_t{2} * kernel.num_buffers + kernel.num_words;
    if (words > SWEEP_MAX_KERNEL_WORDS)
      fail(SWEEP_INVALID_ARGUMENT,
           "kernel '%s' takes %zu words of arguments, but the limit is %d",
           kernel.name, words, SWEEP_MAX_KERNEL_WORDS);
  }
}

namespace {
/// Stands for a module without kernels, whose empty image no driver would take.
class EmptyProgram final : public Program {
  void launch(const Launch &) override {}
};
} // namespace

Program &Context::findOrLoad(const sweep_module &module) {
  if (module.abi_version != SWEEP_ABI_VERSION)
    fail(SWEEP_INCOMPATIBLE,
         "the module was built for ABI version %u, but the runtime has "
         "version %d; compile it again",
         module.abi_version, SWEEP_ABI_VERSION);
  if (auto found = programs.find(module.id); found != programs.end())
    return *found->second;
  if (!entry.accepts(module.target))
    fail(SWEEP_INCOMPATIBLE,
         "the module was built for %s, but device '%s' needs --target %s",
         module.target, entry.info.name, entry.info.target);
  verifyKernels(module);
  std::unique_ptr<Program> program = module.num_kernels == 0
                                         ? std::make_unique<EmptyProgram>()
                                         : device->load(module);
  return *programs.emplace(module.id, std::move(program)).first->second;
}

void Context::check() {
  device->synchronize();
  uint32_t faults = workspace.takeFaults();
  if (faults == SWEEP_FAULT_ASSERTION)
    fail(SWEEP_DATA_ERROR, "an assertion failed in a kernel");
  if (faults)
    fail(SWEEP_DATA_ERROR, "a kernel reported a fault in its data (bits 0x%x)",
         faults);
}

void Context::startTimer() {
  device->startTimer();
  timing = true;
}

double Context::stopTimer() {
  if (!std::exchange(timing, false))
    fail(SWEEP_INVALID_ARGUMENT, "the timer has not been started");
  return device->stopTimer();
}
