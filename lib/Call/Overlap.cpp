//===- Overlap.cpp - Whether strided views share a byte -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Overlap.h"

#include "sweep/Dialect/Limits.h"

#include <algorithm>

using namespace sweep::call;

namespace {
/// The sums of `stride * count` over its terms, for counts from 0 to `limit`.
struct Lattice {
  struct Term {
    int64_t stride, limit;
  };

  /// Keeps the terms in ascending order, one for each stride.
  void add(int64_t stride, int64_t limit) {
    if (stride == 0 || limit == 0)
      return;
    span += stride * limit;
    Term *end = terms + size;
    Term *at =
        std::find_if(terms, end, [&](Term t) { return t.stride >= stride; });
    if (at != end && at->stride == stride) {
      at->limit += limit;
      return;
    }
    std::move_backward(at, end, end + 1);
    *at = {stride, limit};
    ++size;
  }

  /// Adds a view's dimensions, and gives the offset of its lowest element.
  int64_t add(const View &view) {
    int64_t lowest = view.first.byte_offset;
    for (int64_t dim = 0; dim < view.rank; ++dim) {
      int64_t limit = view.shape[dim] - 1;
      int64_t stride = limit == 0 ? 0 : view.strides[dim] * view.elementBytes;
      add(std::max(stride, -stride), limit);
      lowest += std::min<int64_t>(stride, 0) * limit;
    }
    return lowest;
  }

  /// Whether the first `count` terms, which span `reach`, can sum to `target`.
  bool reaches(int64_t target, int count, int64_t reach) {
    if (target < 0 || target > reach || count == 0)
      return target == 0;
    Term term = terms[count - 1];
    reach -= term.stride * term.limit;
    for (int64_t taken = std::min(term.limit, target / term.stride);
         taken >= 0 && target - taken * term.stride <= reach; --taken)
      if (--patience < 0 ||
          reaches(target - taken * term.stride, count - 1, reach))
        return true;
    return false;
  }

  Term terms[2 * sweep::kMaxRank + 1];
  int size = 0;
  int64_t span = 0, patience = 1 << 20;
};
} // namespace

static bool isEmpty(const View &view) {
  return std::find(view.shape, view.shape + view.rank, 0) !=
         view.shape + view.rank;
}

bool sweep::call::overlaps(const View &a, const View &b) {
  if (a.first.data != b.first.data || isEmpty(a) || isEmpty(b))
    return false;
  // A byte is shared if steps up from a's lowest, and down from b's highest,
  // can add up to the distance between them.
  Lattice steps;
  int64_t highest = steps.add(b);
  highest += steps.span + b.elementBytes - 1;
  int64_t lowest = steps.add(a);
  steps.add(1, a.elementBytes + b.elementBytes - 2);
  return steps.reaches(highest - lowest, steps.size, steps.span);
}

bool sweep::call::overlapsItself(const View &view) {
  if (isEmpty(view))
    return false;
  Lattice steps;
  steps.add(view);
  // A zero or repeated stride has no term of its own.
  if (steps.size != std::count_if(view.shape, view.shape + view.rank,
                                  [](int64_t extent) { return extent > 1; }))
    return true;
  int64_t span = 0;
  for (int at = 0; at < steps.size; ++at) {
    if (steps.terms[at].stride <= span)
      return true;
    span += steps.terms[at].stride * steps.terms[at].limit;
  }
  return false;
}

bool sweep::call::isSameView(const View &a, const View &b) {
  bool same = a.first.data == b.first.data &&
              a.first.byte_offset == b.first.byte_offset &&
              a.elementBytes == b.elementBytes && a.rank == b.rank;
  for (int64_t dim = 0; same && dim < a.rank; ++dim)
    same = a.shape[dim] == b.shape[dim] &&
           (a.shape[dim] == 1 || a.strides[dim] == b.strides[dim]);
  return same;
}
