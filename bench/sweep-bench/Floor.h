//===- Floor.h - The speed of only moving a call's bytes --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_BENCH_FLOOR_H
#define SWEEP_BENCH_FLOOR_H

#include "Benchmark.h"
#include "PlainKernels.h"

namespace sweep::bench {

/// Plain kernels on a call's own buffers. They read its largest input, and copy
/// that to its largest result if the result is at least half as large.
class Floor {
public:
  /// Both must be on the same device, and outlive the floor and its calls.
  static Expected<Floor> create(const PlainKernels &kernels,
                                const Rotation &rotation);

  SmallVector<uint32_t> getCandidates() const {
    return kernels->find(result ? "copy" : "read");
  }
  /// Read plus written, by one launch.
  size_t getBytesMoved() const { return result ? 2 * bytes : bytes; }

  /// Fails unless the kernel really moves every byte.
  Error check(uint32_t kernel) const;
  Benchmark::Call getCall(uint32_t kernel) const;

private:
  Floor() = default;

  void *getDestination(size_t copy) const { return buffers[copy].second; }
  Error launch(uint32_t kernel, size_t copy, uint32_t threshold) const;

  const PlainKernels *kernels = nullptr;
  const Rotation *rotation = nullptr;
  /// Positions among the call's parameters. A read has no result.
  size_t input = 0;
  std::optional<size_t> result;
  size_t bytes = 0;
  /// Where a read adds up its words.
  Buffer total;
  /// Each copy's source and destination, flat as in Rotation::bind.
  std::vector<std::pair<void *, void *>> buffers;
};

} // namespace sweep::bench

#endif // SWEEP_BENCH_FLOOR_H
