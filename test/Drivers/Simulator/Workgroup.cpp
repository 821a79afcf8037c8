//===- Workgroup.cpp - The work-items of a launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workgroup.h"

#include "Memory.h"

#include "llvm/Support/FormatVariadic.h"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <list>
#include <map>
#include <pmmintrin.h>

using namespace sweep::simulator;
using boost::context::fiber;

namespace {
struct Launch {
  const Machine &machine;
  llvm::StringRef name;
  uint32_t groupSize;
  llvm::function_ref<void()> workItem;
  bool allowsSpareLanes =
      groupSize == 1 && std::getenv("SWEEP_SIMULATOR_SPARE_LANES");
  Ordering::Published published = {};
  /// Counts all that can end a wait, to tell when nothing moves.
  uint64_t events = 0;
};

struct Barrier {
  uint32_t waiting = 0, passes = 0;
};

struct Subgroup {
  Barrier barrier;
  /// A lane may be one exchange ahead of the others.
  std::array<std::array<uint64_t, 64>, 2> values;
};

/// A workgroup that is to stall does so just after it has drawn a ticket.
enum class Stall { No, AfterTicket, AtNextAccess, Now };

struct Workgroup {
  Workgroup(Launch &launch, uint32_t group, Stall stall);
  ~Workgroup() { llvm::for_each(memories, release); }

  /// Runs until it is done, stalls, or can only poll.
  void advance();
  void yield() {
    fiber &own = schedulers[thread];
    own = std::move(own).resume();
  }
  void wait(Barrier &at, uint32_t members) {
    ++launch.events;
    uint32_t pass = at.passes;
    if (++at.waiting == members) {
      at = {0, pass + 1};
      if (&at == &barrier)
        ordering.passBarrier();
    }
    while (at.passes == pass)
      yield();
  }

  Launch &launch;
  uint32_t group, thread = 0, running;
  Stall stall;
  bool polled = false;
  Ordering ordering;
  Barrier barrier;
  std::vector<Subgroup> subgroups;
  std::vector<fiber> items, schedulers;
  std::map<uint32_t, void *> variables;
  std::vector<void *> memories;
};
} // namespace

static Workgroup *current;

Workgroup::Workgroup(Launch &launch, uint32_t group, Stall stall)
    : launch(launch), group(group), running(launch.groupSize), stall(stall),
      ordering(group, running, launch.published),
      subgroups(running / launch.machine.subgroupSize), items(running),
      schedulers(running) {
  static boost::context::pooled_fixedsize_stack stacks(256 << 10);
  for (fiber &item : items)
    item = fiber(std::allocator_arg, stacks, [this](fiber &&scheduler) {
      fiber &own = schedulers[thread] = std::move(scheduler);
      if (this->launch.machine.flushesSubnormals)
        _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
      this->launch.workItem();
      ++this->launch.events;
      --running;
      return std::move(own);
    });
}

void Workgroup::advance() {
  current = this;
  auto whileMoving = [&](auto step) {
    for (uint64_t before = -1;
         stall != Stall::Now &&
         std::exchange(before, launch.events) != launch.events;)
      step();
  };
  // A subgroup runs as far ahead of the others as it can.
  uint32_t lanes = launch.machine.subgroupSize;
  whileMoving([&] {
    polled = false;
    for (uint32_t first = 0; first < items.size(); first += lanes)
      whileMoving([&] {
        for (uint32_t next : llvm::seq(first, first + lanes))
          if (fiber &item = items[thread = next])
            item = std::move(item).resume();
      });
  });
  if (running > 0 && !polled && stall != Stall::Now)
    refuse(launch.name + ": only some work-items reach a barrier or a shuffle");
}

void sweep::simulator::runLaunch(const Machine &machine, llvm::StringRef name,
                                 uint32_t groups, uint32_t groupSize,
                                 llvm::function_ref<void()> workItem) {
  llvm::StringRef order = std::getenv("SWEEP_SIMULATOR_ORDER");
  if (!llvm::is_contained({"", "ascending", "descending"}, order))
    refuse("SWEEP_SIMULATOR_ORDER is neither ascending nor descending");
  constexpr uint32_t kResident = 6, kStallPeriod = 13;
  Launch launch = {machine, name, groupSize, workItem};
  std::list<Workgroup> resident;
  for (uint32_t started = 0; started < groups || !resident.empty();) {
    uint64_t before = launch.events;
    if (started < groups && resident.size() < (order.empty() ? kResident : 1)) {
      bool stalls = order.empty() && started % kStallPeriod == 0;
      resident.emplace_back(
          launch, order == "ascending" ? started : groups - 1 - started,
          stalls ? Stall::AfterTicket : Stall::No);
      ++started;
      ++launch.events;
    }
    for (Workgroup &workgroup : resident)
      workgroup.advance();
    resident.remove_if([](const Workgroup &own) { return own.running == 0; });
    if (launch.events != before)
      continue;
    auto stalled = llvm::find_if(
        resident, [](const Workgroup &own) { return own.stall == Stall::Now; });
    if (stalled == resident.end())
      refuse(name + " hangs: its workgroups wait for what never comes");
    stalled->stall = Stall::No;
  }
  forgetAccesses();
}

void sweep::simulator::refuse(const llvm::Twine &reason) {
  llvm::errs() << "simulator: " << reason << '\n';
  std::_Exit(EXIT_FAILURE);
}

uint32_t sweep::simulator::getThread() { return current->thread; }
uint32_t sweep::simulator::getGroup() { return current->group; }
uint32_t sweep::simulator::getSubgroupSize() {
  return current->launch.machine.subgroupSize;
}

void *sweep::simulator::getWorkgroupMemory(uint32_t variable, uint64_t bytes) {
  void *&memory = current->variables[variable];
  if (!memory)
    memory = current->memories.emplace_back(allocate(bytes, Space::Workgroup));
  return memory;
}

void *sweep::simulator::getPrivateMemory(uint64_t bytes) {
  return current->memories.emplace_back(allocate(bytes, Space::Private));
}

void sweep::simulator::waitForWorkgroup() {
  current->wait(current->barrier, current->launch.groupSize);
}

void sweep::simulator::pause() {
  current->polled = true;
  current->yield();
}

std::span<const uint64_t> sweep::simulator::shareWithSubgroup(uint64_t value) {
  uint32_t size = getSubgroupSize();
  Subgroup &own = current->subgroups[getThread() / size];
  std::span values(own.values[own.barrier.passes % 2].data(), size);
  values[getThread() % size] = value;
  current->wait(own.barrier, size);
  return values;
}

void sweep::simulator::checkAccess(const char *address, uint64_t bytes,
                                   uint64_t mask, uint32_t alignment,
                                   uint32_t effects) {
  Workgroup &own = *current;
  if (own.stall == Stall::AtNextAccess) {
    own.stall = Stall::Now;
    own.yield();
  }
  if (own.launch.allowsSpareLanes && effects == Reads)
    effects |= HasSpareLanes;
  auto require = [&](const std::string &fault) {
    if (!fault.empty())
      refuse(llvm::formatv("{0}: thread {1} of workgroup {2} {3} {4}",
                           own.launch.name, own.thread, own.group,
                           effects & Writes ? "writes" : "reads", fault));
  };
  if (mask != 0 && bytes != 0 &&
      reinterpret_cast<uintptr_t>(address) % alignment != 0)
    require(llvm::formatv("{0} bytes at an address that is not aligned to {1}",
                          bytes, alignment));
  for (; mask != 0 && bytes != 0; mask &= mask - 1)
    require(recordAccess(address + llvm::countr_zero(mask) * bytes, bytes,
                         effects, own.ordering, own.thread));
  if (!(effects & Atomic))
    return;
  own.ordering.accessAtomically(own.thread, address, effects);
  own.launch.events += (effects & Writes) != 0;
  if (own.stall == Stall::AfterTicket && (effects & Reads) &&
      (effects & Writes))
    own.stall = Stall::AtNextAccess;
}

void sweep::simulator::passFence(uint32_t effects) {
  current->ordering.fence(current->thread, effects);
}
