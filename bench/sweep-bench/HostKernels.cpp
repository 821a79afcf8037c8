//===- HostKernels.cpp - Plain reads and copies on a CPU ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlainKernels.h"

#include <atomic>
#include <cstring>

using namespace sweep::bench;

namespace {
using Line = uint32_t __attribute__((vector_size(64)));

/// As PlainKernels.h lists them.
struct Arguments {
  const Line *from;
  void *to;
  uint64_t bytes;
  uint64_t groups;
  uint64_t threshold;
};

enum class Work { Read, Copy };

/// Cuts a group's run of memory into `Streams` parts, and walks them together.
template <Work Kind, int Streams, bool Prefetch>
struct Kernel {
  static_assert(plainGranule % (Streams * sizeof(Line)) == 0);

  [[gnu::always_inline]] static void run(const uint64_t *words,
                                         uint32_t group) {
    constexpr size_t prefetchLines = 32;
    Arguments arguments;
    std::memcpy(&arguments, words, sizeof(arguments));
    size_t steps = arguments.bytes / (Streams * sizeof(Line));
    size_t first = steps * group / arguments.groups;
    size_t length = steps * (group + 1) / arguments.groups - first;

    Line sum = {};
    for (size_t step = 0; step < length; ++step) {
#pragma unroll
      for (int stream = 0; stream < Streams; ++stream) {
        size_t line = first * Streams + stream * length + step;
        if constexpr (Prefetch)
          __builtin_prefetch(arguments.from + line + prefetchLines);
        if constexpr (Kind == Work::Copy)
          __builtin_nontemporal_store(arguments.from[line],
                                      static_cast<Line *>(arguments.to) + line);
        else
          sum += arguments.from[line];
      }
    }
    if constexpr (Kind == Work::Copy)
      __builtin_ia32_sfence();
    else if (uint32_t total = __builtin_reduce_add(sum);
             total >= arguments.threshold)
      std::atomic_ref(*static_cast<uint32_t *>(arguments.to)) += total;
  }

  [[gnu::target("avx512f")]] static void runAvx512(const uint64_t *words,
                                                   uint32_t group) {
    run(words, group);
  }
  [[gnu::target("avx2")]] static void runAvx2(const uint64_t *words,
                                              uint32_t group) {
    run(words, group);
  }

  /// Uses this CPU's widest vectors, whatever the libraries were built for.
  static sweep_kernel describe(const char *name) {
    sweep_host_kernel code = __builtin_cpu_supports("avx512f") ? runAvx512
                             : __builtin_cpu_supports("avx2")  ? runAvx2
                                                               : run;
    return {name, code, 1, 2, 3};
  }
};
} // namespace

std::vector<sweep_kernel> sweep::bench::getHostKernels() {
  return {{"empty", [](const uint64_t *, uint32_t) {}, 1, 0, 0},
          Kernel<Work::Read, 1, false>::describe("read_1"),
          Kernel<Work::Read, 1, true>::describe("read_1_prefetch"),
          Kernel<Work::Read, 2, false>::describe("read_2"),
          Kernel<Work::Read, 2, true>::describe("read_2_prefetch"),
          Kernel<Work::Read, 4, false>::describe("read_4"),
          Kernel<Work::Read, 4, true>::describe("read_4_prefetch"),
          Kernel<Work::Copy, 1, false>::describe("copy_1"),
          Kernel<Work::Copy, 1, true>::describe("copy_1_prefetch"),
          Kernel<Work::Copy, 2, false>::describe("copy_2"),
          Kernel<Work::Copy, 2, true>::describe("copy_2_prefetch"),
          Kernel<Work::Copy, 4, false>::describe("copy_4"),
          Kernel<Work::Copy, 4, true>::describe("copy_4_prefetch")};
}
