//===- Context.h - A device and what is kept on it --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_CONTEXT_H
#define SWEEP_RUNTIME_CONTEXT_H

#include "Registry.h"
#include "Workspace.h"

#include <unordered_map>

namespace sweep::rt {

class Context {
public:
  explicit Context(OpenDevice opened)
      : entry(opened.entry), device(std::move(opened.device)),
        workspace(*device) {}

  const sweep_device_info &getInfo() const { return entry.info; }
  Device &getDevice() const { return *device; }
  Workspace &getWorkspace() { return workspace; }

  void *getConstant(uint64_t id, const void *data, size_t bytes);

  Program &getProgram(const sweep_module &module) {
    if (!lastProgram || module.id != lastId ||
        module.abi_version != SWEEP_ABI_VERSION) {
      lastProgram = &findOrLoad(module);
      lastId = module.id;
    }
    return *lastProgram;
  }

  /// Synchronizes, and fails if a kernel has reported a fault.
  void check();

  void startTimer();
  double stopTimer();

private:
  Program &findOrLoad(const sweep_module &module);

  const DeviceEntry &entry;
  /// Outlives the members below, which give their resources back to it.
  std::unique_ptr<Device> device;
  Workspace workspace;
  std::unordered_map<uint64_t, Device::Buffer> constants;
  std::unordered_map<uint64_t, std::unique_ptr<Program>> programs;
  /// Spares a call's launches the hash lookup.
  Program *lastProgram = nullptr;
  uint64_t lastId = 0;
  bool timing = false;
};

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_CONTEXT_H
