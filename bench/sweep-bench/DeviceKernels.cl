//===- DeviceKernels.cl - Plain reads and copies for OpenCL ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PlainKernels.h describes the arguments. Each buffer comes with a byte offset,
// which is always zero.
//
//===----------------------------------------------------------------------===//

__attribute__((always_inline)) static void move(global const uint4 *from,
                                                global uint4 *to, ulong bytes,
                                                ulong threshold, int vectors,
                                                bool copy) {
  ulong count = bytes / sizeof(uint4), size = get_local_size(0);
  ulong first = get_group_id(0) * size * vectors + get_local_id(0);
  uint4 sums = 0;
  for (int i = 0; i < vectors; ++i) {
    ulong at = first + i * size;
    uint4 loaded = at < count ? from[at] : (uint4)0;
    sums += loaded;
    if (copy && at < count)
      to[at] = loaded;
  }
  uint sum = sums.x + sums.y + sums.z + sums.w;
  if (!copy && sum >= threshold)
    atomic_add((global uint *)to, sum);
}

#define KERNEL(name, vectors, copy)                                            \
  kernel void name##_##vectors(global const uint4 *restrict from,              \
                               ulong fromOffset, global uint4 *restrict to,    \
                               ulong toOffset, ulong bytes, ulong groups,      \
                               ulong threshold) {                              \
    move(from, to, bytes, threshold, vectors, copy);                           \
  }

KERNEL(read, 2, false)
KERNEL(read, 4, false)
KERNEL(read, 16, false)
KERNEL(copy, 1, true)
KERNEL(copy, 2, true)
KERNEL(copy, 4, true)

kernel void empty() {}
