//===- Rotation.h - Copies of a call's tensors ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_ROTATION_H
#define SWEEP_RUN_ROTATION_H

#include "Invocation.h"

#include <functional>

namespace sweep::harness {

/// Enough copies of a call's tensors to miss the last-level cache. Benchmarks
/// that share a rotation never find each other's data in the cache either.
class Rotation {
public:
  /// Enqueues one call on the copy at this position.
  using Call = std::function<Error(size_t)>;

  static Expected<Rotation> create(Entry entry, const Context &context,
                                   ArrayRef<Input> inputs,
                                   size_t maxCopies = 1024);

  ArrayRef<Invocation> getCopies() const { return copies; }
  const Context &getContext() const { return copies.front().getContext(); }

  /// Calls of `entry`, which must fit as for Invocation::shareWith. They keep
  /// one set of descriptors and a flat table of buffers. Descriptors for each
  /// copy would miss the cache too, at a cost that depends on where the heap
  /// put them.
  Expected<Call> bind(Entry entry) const;

  /// The position of the copy that has waited longest.
  size_t takeNext() {
    if (next == copies.size())
      next = 0;
    return next++;
  }

  /// The bytes of each parameter that is read, plus of each that is written.
  size_t getBytesPerCall() const;

private:
  Rotation() = default;

  std::vector<Invocation> copies;
  size_t next = 0;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_ROTATION_H
