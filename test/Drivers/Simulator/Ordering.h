//===- Ordering.h - Which accesses happen before which ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Barriers order a workgroup's accesses, and shuffles order none. Between
// workgroups only a release and an acquire of one word do, as in C++. Nothing
// else counts, whatever order the simulator happens to run them in.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_SIMULATOR_ORDERING_H
#define SWEEP_TEST_DRIVERS_SIMULATOR_ORDERING_H

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace sweep::simulator {

/// What an access or a fence does, as bits.
enum Effect : uint32_t {
  Reads = 1,
  Writes = 2,
  Atomic = 4,
  Acquires = 8,
  Releases = 16,
  /// A load whose lanes that another workgroup writes are taken to go unused.
  HasSpareLanes = 32
};

/// Who made an access, and when. A time of zero is no access.
struct Stamp {
  uint32_t time, group : 21, thread : 10, isAtomic : 1;

  bool operator==(const Stamp &) const = default;
};

/// One workgroup's part in the order of a launch.
class Ordering {
public:
  /// All that a workgroup did before a barrier, and what one thread did since.
  struct Past {
    uint32_t barrier = 0, time = 0, thread = 0;
  };
  /// What is known of each workgroup.
  using Clock = std::vector<Past>;
  /// What acquiring each word would make known.
  using Published = std::unordered_map<const void *, Clock>;

  Ordering(uint32_t group, uint32_t size, Published &published)
      : group(group), threads(size), published(published) {}

  Stamp stamp(uint32_t thread, bool isAtomic) const {
    return {time, group, thread, isAtomic};
  }
  bool happensBefore(Stamp earlier, uint32_t thread) const;

  void passBarrier();
  void fence(uint32_t thread, uint32_t effects);
  void accessAtomically(uint32_t thread, const void *word, uint32_t effects);

private:
  struct Thread {
    /// Since the last barrier; by loads that no fence has followed; and at its
    /// last release.
    Clock acquired, seen, released;
    std::optional<Past> ownReleased;
  };

  uint32_t group, time = 1, lastBarrier = 0;
  Clock shared;
  std::vector<Thread> threads;
  Published &published;
};

} // namespace sweep::simulator

#endif // SWEEP_TEST_DRIVERS_SIMULATOR_ORDERING_H
