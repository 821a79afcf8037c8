//===- Workgroup.cpp - Work-items as fibers -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workgroup.h"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <pmmintrin.h>

using namespace sweep::simulator;
using boost::context::fiber;

namespace {
struct Barrier {
  uint32_t waiting = 0, passes = 0;
};

struct Subgroup {
  Barrier barrier;
  /// A lane may be one exchange ahead of the others.
  std::array<std::array<uint64_t, 64>, 2> values;
};

struct Workgroup {
  void wait(Barrier &at, uint32_t members) {
    ++events;
    uint32_t pass = at.passes;
    if (++at.waiting == members)
      at = {0, pass + 1};
    for (fiber &own = schedulers[thread]; at.passes == pass;)
      own = std::move(own).resume();
  }

  const Machine &machine;
  uint32_t group, size, thread = 0;
  /// Counts arrivals and exits, to tell when nothing moves.
  uint64_t events = 0;
  Barrier barrier = {};
  std::vector<Subgroup> subgroups =
      std::vector<Subgroup>(size / machine.subgroupSize);
  std::vector<fiber> schedulers = std::vector<fiber>(size);
};
} // namespace

static thread_local Workgroup *current;
alignas(64) static thread_local std::array<char, 64 << 10> memory;

void sweep::simulator::refuse(const llvm::Twine &reason) {
  llvm::errs() << "simulator: " << reason << '\n';
  std::_Exit(EXIT_FAILURE);
}

uint32_t sweep::simulator::getThread() { return current->thread; }
uint32_t sweep::simulator::getGroup() { return current->group; }
uint32_t sweep::simulator::getSubgroupSize() {
  return current->machine.subgroupSize;
}
char *sweep::simulator::getWorkgroupMemory() { return memory.data(); }
void sweep::simulator::waitForWorkgroup() {
  current->wait(current->barrier, current->size);
}

std::span<const uint64_t> sweep::simulator::shareWithSubgroup(uint64_t value) {
  uint32_t size = getSubgroupSize();
  Subgroup &own = current->subgroups[getThread() / size];
  std::span values(own.values[own.barrier.passes % 2].data(), size);
  values[getThread() % size] = value;
  current->wait(own.barrier, size);
  return values;
}

void sweep::simulator::runWorkgroup(const Machine &machine, uint32_t group,
                                    uint32_t size,
                                    llvm::function_ref<void()> workItem) {
  static thread_local boost::context::pooled_fixedsize_stack stacks(256 << 10);
  Workgroup workgroup = {machine, group, size};
  current = &workgroup;
  std::fill_n(memory.begin(), machine.workgroupBytes, '\xEE');

  std::vector<fiber> items(size);
  for (fiber &item : items)
    item = fiber(std::allocator_arg, stacks, [&](fiber &&scheduler) {
      fiber &own = workgroup.schedulers[workgroup.thread] =
          std::move(scheduler);
      if (machine.flushesSubnormals)
        _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
      workItem();
      ++workgroup.events;
      return std::move(own);
    });

  // A subgroup runs as far ahead of the others as it can, so that a missing
  // barrier shows.
  auto whileMoving = [&](auto step) {
    for (uint64_t before = -1;
         std::exchange(before, workgroup.events) != workgroup.events;)
      step();
  };
  whileMoving([&] {
    for (uint32_t first = 0; first < size; first += machine.subgroupSize)
      whileMoving([&] {
        for (uint32_t thread : llvm::seq(first, first + machine.subgroupSize))
          if (fiber &item = items[workgroup.thread = thread])
            item = std::move(item).resume();
      });
  });
  if (llvm::any_of(items, [](const fiber &item) { return bool(item); }))
    refuse("only some work-items reach a barrier or a shuffle");
}
