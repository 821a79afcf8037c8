//===- Segments.h - Three ways to scan equal segments -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PEERS_CUB_SEGMENTS_H
#define SWEEP_PEERS_CUB_SEGMENTS_H

#include "Peer.h"

namespace sweep::peers {

/// The map h -> a * h + b, for adjacent columns. Adding composes two.
template <int Width>
struct Affine {
  Pack<float, Width> a, b;

  friend ANYWHERE Affine operator+(Affine left, const Affine &right) {
    for (int i = 0; i < Width; ++i) {
      left.a.at[i] *= right.a.at[i];
      left.b.at[i] = left.b.at[i] * right.a.at[i] + right.b.at[i];
    }
    return left;
  }
};

/// The arrays of a sum scan, in packs of `Width`.
template <int Width>
struct SumArrays {
  static constexpr int kWidth = Width;
  using Item = Pack<float, Width>;
  const Item *in;
  Item *out;

  explicit SumArrays(const Call &call)
      : in(call.in<Item>()), out(call.out<Item>()) {}
  ANYWHERE Item operator()(int i) const { return in[i]; }
  ANYWHERE void operator()(int i, Item item) const { out[i] = item; }
};

/// The arrays of a linear recurrence, in packs of `Width`.
template <int Width>
struct RecurrenceArrays {
  static constexpr int kWidth = Width;
  using Item = Affine<Width>;
  using Floats = Pack<float, Width>;
  const Floats *a, *b;
  Floats *out;

  explicit RecurrenceArrays(const Call &call)
      : a(call.in<Floats>(0)), b(call.in<Floats>(1)), out(call.out<Floats>()) {}
  ANYWHERE Item operator()(int i) const { return {a[i], b[i]}; }
  ANYWHERE void operator()(int i, Item item) const { out[i] = item.b; }
};

struct AddInOrder {
  template <typename T>
  ANYWHERE T operator()(const T &left, const T &right) const {
    return left + right;
  }
};

/// CUB has tunings for `Plus` of numbers, but may take it to commute.
template <typename In>
using Combine = cuda::std::conditional_t<
    cuda::std::is_arithmetic_v<cuda::std::iter_value_t<In>>, Plus, AddInOrder>;

struct FindSegment {
  Divisor length;

  ANYWHERE int operator()(int i) const { return i / length; }
};

inline auto segmentKeys(int length) {
  return reading(FindSegment{Divisor(length)});
}

/// One look-back chain through all segments.
struct ByKey {
  template <typename In, typename Out>
  static cudaError_t scan(const Call &call, In in, Out out, int segments,
                          int length) {
    return cub::DeviceScan::InclusiveScanByKey(
        call.temp, call.tempBytes, segmentKeys(length), in, out, Combine<In>{},
        segments * length, cuda::std::equal_to<>{}, call.stream);
  }
};

/// A block for each segment, so it needs many.
struct ByBlock {
  template <typename In, typename Out>
  static cudaError_t scan(const Call &call, In in, Out out, int segments,
                          int length) {
    if (segments < 64)
      return kUnsuited;
    auto starts = segmentStarts(length);
    return cub::DeviceSegmentedScan::InclusiveSegmentedScan(
        call.temp, call.tempBytes, in, out, starts, starts + 1, segments,
        Combine<In>{}, call.stream);
  }
};

/// A whole-array scan for each segment, so it needs few.
struct ByLaunch {
  template <typename In, typename Out>
  static cudaError_t scan(const Call &call, In in, Out out, int segments,
                          int length) {
    if (segments >= 64)
      return kUnsuited;
    for (int first = 0; first < segments * length; first += length)
      if (cudaError_t error = cub::DeviceScan::InclusiveScan(
              call.temp, call.tempBytes, in + first, out + first, Combine<In>{},
              length, call.stream))
        return error;
    return cudaSuccess;
  }
};

} // namespace sweep::peers

#endif // SWEEP_PEERS_CUB_SEGMENTS_H
