//===- Overlap.h - Whether strided views share a byte -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_CALL_OVERLAP_H
#define SWEEP_LIB_CALL_OVERLAP_H

#include "sweep-c/Runtime.h"

namespace sweep::call {

struct View {
  sweep_buffer_ref first;
  int64_t elementBytes;
  int64_t rank;
  const int64_t *shape;
  const int64_t *strides;
};

/// Exact, so that interleaved views pass. It gives up and answers yes only for
/// strides contrived to make the search long.
bool overlaps(const View &a, const View &b);

/// Whether two elements of `view` may be at one address: whether, taken by
/// stride, a dimension starts within the span of those before it.
bool overlapsItself(const View &view);

bool isSameView(const View &a, const View &b);

} // namespace sweep::call

#endif // SWEEP_LIB_CALL_OVERLAP_H
