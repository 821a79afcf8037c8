//===- PlainKernels.h - Reads, copies and empty launches --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each device has the same plain kernels: HostKernels.cpp, DeviceKernels.cu or
// DeviceKernels.cl. A read or a copy takes two buffers, `from` and `to`, and
// three words: `bytes`, `groups` and `threshold`.
//
// A read sums 32-bit words, and adds each thread's sum to the word at `to` if
// the sum reaches `threshold`. With a threshold of zero the total can be
// checked; with a high one nothing is written, yet no load can be left out.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_BENCH_PLAINKERNELS_H
#define SWEEP_BENCH_PLAINKERNELS_H

#include "Context.h"

#include <vector>

namespace sweep::bench {

using namespace harness;

/// A kernel's `bytes` is a multiple of this.
constexpr size_t plainGranule = 256;

/// Kernels whose names start with "read" or "copy", and one called "empty".
std::vector<sweep_kernel> getHostKernels();

class PlainKernels {
public:
  /// Any device but the host needs the image of DeviceKernels.cu or .cl.
  static Expected<PlainKernels> load(const Context &context,
                                     StringRef imagePath);

  /// The kernels whose names start with `prefix`.
  SmallVector<uint32_t> find(StringRef prefix) const;
  StringRef getName(uint32_t kernel) const { return kernels[kernel].name; }

  Error launch(uint32_t kernel, void *from, void *to, size_t bytes,
               uint32_t threshold) const;
  Error launchEmpty() const;

  PlainKernels(PlainKernels &&) = default;
  PlainKernels &operator=(PlainKernels &&) = default;

private:
  PlainKernels(Context context, std::vector<sweep_kernel> kernels,
               std::vector<char> image);

  uint32_t countGroups(uint32_t kernel, size_t bytes) const;

  Context context;
  std::vector<sweep_kernel> kernels;
  std::vector<char> image;
  /// Points into the vectors, whose addresses survive a move.
  sweep_module module;
  uint32_t empty;
};

} // namespace sweep::bench

#endif // SWEEP_BENCH_PLAINKERNELS_H
