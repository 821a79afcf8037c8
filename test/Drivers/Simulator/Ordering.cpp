//===- Ordering.cpp - Which accesses happen before which ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ordering.h"

#include <algorithm>
#include <utility>

using namespace sweep::simulator;

static void learn(Ordering::Clock &clock, size_t group, Ordering::Past past) {
  clock.resize(std::max(clock.size(), group + 1));
  if (past.time > clock[group].time)
    clock[group] = past;
}

static void learn(Ordering::Clock &clock, const Ordering::Clock &other) {
  for (size_t group = other.size(); group-- > 0;)
    learn(clock, group, other[group]);
}

static bool covers(const Ordering::Clock &clock, Stamp stamp) {
  if (stamp.group >= clock.size())
    return false;
  const Ordering::Past &past = clock[stamp.group];
  return stamp.time < (stamp.thread == past.thread ? past.time : past.barrier);
}

bool Ordering::happensBefore(Stamp earlier, uint32_t thread) const {
  if (earlier.time == 0)
    return true;
  if (earlier.group == stamp(thread, false).group)
    return earlier.thread == thread || earlier.time < lastBarrier;
  return covers(shared, earlier) || covers(threads[thread].acquired, earlier);
}

void Ordering::passBarrier() {
  lastBarrier = ++time;
  for (Thread &thread : threads)
    learn(shared, std::exchange(thread.acquired, {}));
}

void Ordering::fence(uint32_t thread, uint32_t effects) {
  Thread &own = threads[thread];
  if (effects & Acquires)
    learn(own.acquired, std::exchange(own.seen, {}));
  if (effects & Releases) {
    own.released = shared;
    learn(own.released, own.acquired);
    own.ownReleased = {lastBarrier, ++time, thread};
  }
}

void Ordering::accessAtomically(uint32_t thread, const void *word,
                                uint32_t effects) {
  Thread &own = threads[thread];
  if (auto found = published.find(word); found != published.end()) {
    // Only a read-modify-write carries earlier releases on.
    if (effects & Reads)
      learn(own.seen, found->second);
    else
      published.erase(found);
  }
  fence(thread, effects);
  if ((effects & Writes) && own.ownReleased) {
    learn(published[word], own.released);
    learn(published[word], group, *own.ownReleased);
  }
}
