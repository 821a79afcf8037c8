//===- Simulator.h - Runs a GPU's final IR on the CPU -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Work-items run on fibers, and each of the target's intrinsics has a stand-in.
// A race, a hang, an access out of bounds, a read of an unwritten byte, or
// anything that a GPU would not accept ends the process with a message.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_SIMULATOR_SIMULATOR_H
#define SWEEP_TEST_DRIVERS_SIMULATOR_SIMULATOR_H

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace sweep::simulator {

struct Machine {
  unsigned subgroupSize;
  unsigned workgroupBytes;
  bool flushesSubnormals;
};

/// The arguments are the kernel's own, or on Metal its buffers by slot.
using Kernel = std::function<void(std::span<const uint64_t> arguments,
                                  uint32_t groups, uint32_t groupSize)>;

/// `module` is text or bitcode. The kernel is compiled when it first runs.
Kernel loadKernel(const std::string &module, const std::string &name,
                  Machine machine);

} // namespace sweep::simulator

#endif // SWEEP_TEST_DRIVERS_SIMULATOR_SIMULATOR_H
