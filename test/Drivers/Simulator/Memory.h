//===- Memory.h - Memory whose every access is checked ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_SIMULATOR_MEMORY_H
#define SWEEP_TEST_DRIVERS_SIMULATOR_MEMORY_H

#include "Ordering.h"

#include <cstddef>
#include <string>

namespace sweep::simulator {

enum class Space {
  /// The host reaches it only through `copyIn` and `copyOut`.
  Device,
  /// The host may have written any of it.
  Mapped,
  Workgroup,
  /// Only its bounds are checked. A CPU kernel moves whole lines of its stack,
  /// of which it uses only the bytes that it wrote.
  Private
};

constexpr char kGarbageByte = '\xEE';

/// Null if there is too little memory. It starts as garbage.
void *allocate(size_t bytes, Space space);
void release(void *memory);

void copyIn(void *to, const void *from, size_t bytes);
void copyOut(void *to, const void *from, size_t bytes);

/// Says what is wrong with an access by `thread`, if anything is.
std::string recordAccess(const void *address, size_t bytes, uint32_t effects,
                         const Ordering &ordering, uint32_t thread);

/// The end of a launch orders all of its accesses before later ones.
void forgetAccesses();

} // namespace sweep::simulator

#endif // SWEEP_TEST_DRIVERS_SIMULATOR_MEMORY_H
