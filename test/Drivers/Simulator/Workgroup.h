//===- Workgroup.h - The work-items of a launch -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H
#define SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H

#include "Simulator.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <array>

namespace sweep::simulator {

[[noreturn]] void refuse(const llvm::Twine &reason);

void runLaunch(const Machine &machine, llvm::StringRef name, uint32_t groups,
               uint32_t groupSize, llvm::function_ref<void()> workItem);

/// These concern the calling work-item.
uint32_t getThread();
uint32_t getGroup();
uint32_t getSubgroupSize();
void *getWorkgroupMemory(uint32_t variable, uint64_t bytes);
void *getPrivateMemory(uint64_t bytes);
void waitForWorkgroup();
/// Lets others run, between two polls.
void pause();
/// Waits for the subgroup, and gives each lane's value.
std::span<const uint64_t> shareWithSubgroup(uint64_t value);
/// `mask` has a bit for each consecutive piece of `bytes` that is accessed.
void checkAccess(const char *address, uint64_t bytes, uint64_t mask,
                 uint32_t alignment, uint32_t effects);
void passFence(uint32_t effects);

/// Null if there is none.
void *findStandIn(llvm::StringRef name);

/// What a retargeted module defines: `void(const uint64_t *arguments)`.
constexpr llvm::StringLiteral kEntryName = "simulated";
/// Each function that it needs is this, then a stand-in's name.
constexpr llvm::StringLiteral kStandInPrefix = "stand_in.";

llvm::Value *callStandIn(llvm::IRBuilder<> &b, llvm::StringRef name,
                         llvm::Type *type,
                         llvm::ArrayRef<llvm::Value *> arguments = {});

/// What a kernel asks of its launch.
struct Signature {
  /// Zero if any will do.
  size_t arguments;
  uint32_t groupSize;
};

/// Leaves only `kernel`, as code for the host.
Signature retarget(llvm::Function &kernel, const Machine &machine);

/// Has each access call `checkAccess`, and each stack slot become a buffer.
void instrument(llvm::Module &module);

} // namespace sweep::simulator

#endif // SWEEP_TEST_DRIVERS_SIMULATOR_WORKGROUP_H
