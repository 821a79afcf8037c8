//===- Workgroup.h - Work-items as fibers -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H
#define SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H

#include "Simulator.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"

#include <array>

namespace sweep::simulator {

[[noreturn]] void refuse(const llvm::Twine &reason);

void runWorkgroup(const Machine &machine, uint32_t group, uint32_t size,
                  llvm::function_ref<void()> workItem);

/// These concern the calling work-item.
uint32_t getThread();
uint32_t getGroup();
uint32_t getSubgroupSize();
char *getWorkgroupMemory();
void waitForWorkgroup();
/// Waits for the subgroup, and gives each lane's value.
std::span<const uint64_t> shareWithSubgroup(uint64_t value);

/// Null if there is none.
void *findStandIn(llvm::StringRef name);

/// What a retargeted module defines: `void(const uint64_t *arguments)`.
constexpr llvm::StringLiteral kEntryName = "simulated";
/// Each function that it needs is this, then a stand-in's name.
constexpr llvm::StringLiteral kStandInPrefix = "stand_in.";

/// What a kernel asks of its launch.
struct Signature {
  size_t arguments;
  /// Zero if any will do.
  uint32_t groupSize;
};

/// Leaves only `kernel`, as code for the host.
Signature retarget(llvm::Function &kernel, const Machine &machine);

} // namespace sweep::simulator

#endif // SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H
