//===- Tuples.cu - Reductions of tuples with CUB --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Peer.h"

namespace sweep::peers {

cudaError_t findMaximum(const Call &call) {
  return cub::DeviceReduce::ArgMax(
      call.temp, call.tempBytes, call.in<float>(), cuda::discard_iterator(),
      call.out<int64_t>(), call.size(), cuda::stream_ref(call.stream));
}

PEER(argmax, 0, 1, findMaximum)

/// The fixed-size primitives give a pair, and the others a KeyValuePair.
struct StorePosition {
  int64_t *out;

  ANYWHERE void operator()(int row, cuda::std::pair<int, float> best) const {
    out[row] = best.first;
  }
  ANYWHERE void operator()(int row, cub::KeyValuePair<int, float> best) const {
    out[row] = best.key;
  }
};

cudaError_t findFixedRowMaxima(const Call &call) {
  return cub::DeviceSegmentedReduce::ArgMax(
      call.temp, call.tempBytes, call.in<float>(),
      writing(StorePosition{call.out<int64_t>()}), call.extent(0), call.inner(),
      call.stream);
}

cudaError_t findOffsetRowMaxima(const Call &call) {
  auto starts = segmentStarts(call.inner());
  return cub::DeviceSegmentedReduce::ArgMax(
      call.temp, call.tempBytes, call.in<float>(),
      writing(StorePosition{call.out<int64_t>()}), call.extent(0), starts,
      starts + 1, call.stream);
}

PEER(row_argmax, 0, 2, findFixedRowMaxima)
PEER(row_argmax, 1, 2, findOffsetRowMaxima)

cudaError_t findFixedRowMinima(const Call &call) {
  return cub::DeviceSegmentedReduce::ArgMin(
      call.temp, call.tempBytes, call.in<float>(),
      writing(StorePosition{call.out<int64_t>()}), call.extent(0), call.inner(),
      call.stream);
}

template <int Length>
cudaError_t findTinyRowMinima(const Call &call) {
  return transformRows<Length, int64_t>(call,
                                        [] ANYWHERE(Pack<float, Length> row) {
                                          float least = row.at[0];
                                          int position = 0;
                                          for (int i = 1; i < Length; ++i)
                                            if (row.at[i] < least) {
                                              least = row.at[i];
                                              position = i;
                                            }
                                          return int64_t{position};
                                        });
}

PEER(row_argmin, 0, 2, findFixedRowMinima)
PEER(row_argmin, 1, 2, findTinyRowMinima<5>)

/// Welford's partial for adjacent columns, which share a count and a division.
template <int Columns>
struct Moments {
  float count, mean[Columns], squares[Columns];

  template <int Size>
  static ANYWHERE Moments of(Pack<float, Size> rows) {
    constexpr int kRows = Size / Columns;
    Moments own{kRows};
    for (int i = 0; i < Size; ++i)
      own.mean[i % Columns] += rows.at[i] * (1.0f / kRows);
    for (int i = 0; kRows > 1 && i < Size; ++i) {
      float deviation = rows.at[i] - own.mean[i % Columns];
      own.squares[i % Columns] += deviation * deviation;
    }
    return own;
  }

  friend ANYWHERE Moments operator+(Moments left, const Moments &right) {
    float share = right.count / (left.count + right.count);
    for (int i = 0; i < Columns; ++i) {
      float delta = right.mean[i] - left.mean[i], shift = delta * share;
      left.mean[i] += shift;
      left.squares[i] += right.squares[i] + delta * left.count * shift;
    }
    left.count += right.count;
    return left;
  }
};

struct StoreMoments {
  float *mean, *variance;

  explicit StoreMoments(const Call &call)
      : mean(call.out<float>(0)), variance(call.out<float>(1)) {}

  template <int Columns>
  ANYWHERE void operator()(int segment, Moments<Columns> total) const {
    for (int i = 0; i < Columns; ++i) {
      mean[segment * Columns + i] = total.mean[i];
      variance[segment * Columns + i] = total.squares[i] / total.count;
    }
  }
};

/// An item is `Rows` whole rows.
template <int Rows, int Columns>
cudaError_t findColumnMoments(const Call &call) {
  using Item = Pack<float, Rows * Columns>;
  if (call.inner() != Columns || call.extent(0) % Rows != 0)
    return kUnsuited;
  return cub::DeviceReduce::TransformReduce(
      call.temp, call.tempBytes, call.in<Item>(), writing(StoreMoments(call)),
      call.extent(0) / Rows, Plus{},
      [] ANYWHERE(Item item) { return Moments<Columns>::of(item); },
      Moments<Columns>{}, call.stream);
}

PEER(column_welford, 0, 2, findColumnMoments<1, 3>)
PEER(column_welford, 1, 2, findColumnMoments<4, 3>)

/// A segment is one channel of every image.
template <int Width>
cudaError_t findChannelMoments(const Call &call) {
  int channels = call.extent(1), pixels = call.extent(2) * call.extent(3);
  if (pixels % Width != 0)
    return kUnsuited;
  const auto *in = call.in<Pack<float, Width>>();
  int items = pixels / Width;
  Divisor length(call.extent(0) * items), plane(items);
  auto moments = reading([=] ANYWHERE(int i) {
    int channel = i / length, at = i % length;
    return Moments<1>::of(
        in[(at / plane * channels + channel) * items + at % plane]);
  });
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, call.tempBytes, moments, writing(StoreMoments(call)), channels,
      call.extent(0) * items, Plus{}, Moments<1>{}, call.stream);
}

PEER(channel_welford, 0, 4, findChannelMoments<4>)
PEER(channel_welford, 1, 4, findChannelMoments<8>)

using Matrix = Pack<float, 4>;

struct Multiply {
  ANYWHERE Matrix operator()(const Matrix &left, const Matrix &right) const {
    Matrix product;
    for (int i = 0; i < 4; ++i)
      product.at[i] =
          left.at[i & 2] * right.at[i & 1] + left.at[i | 1] * right.at[i | 2];
    return product;
  }
};

/// DeviceReduce reorders its operands, so this is a scan that stores only its
/// last value. An item is the product of `Width` matrices.
template <int Width>
cudaError_t multiplyMatrices(const Call &call) {
  using Entries = Pack<float, Width>;
  if (call.size() % Width != 0)
    return kUnsuited;
  Pack<const Entries *, 4> in;
  Pack<float *, 4> out;
  for (int entry = 0; entry < 4; ++entry) {
    in.at[entry] = call.in<Entries>(entry);
    out.at[entry] = call.out<float>(entry);
  }
  int items = call.size() / Width;
  auto products = reading([=] ANYWHERE(int i) {
    Entries a = in.at[0][i], b = in.at[1][i], c = in.at[2][i], d = in.at[3][i];
    Matrix product{a.at[0], b.at[0], c.at[0], d.at[0]};
    for (int at = 1; at < Width; ++at)
      product = Multiply{}(product, {a.at[at], b.at[at], c.at[at], d.at[at]});
    return product;
  });
  auto last = writing([=] ANYWHERE(int i, Matrix product) {
    if (i == items - 1)
      for (int entry = 0; entry < 4; ++entry)
        *out.at[entry] = product.at[entry];
  });
  return cub::DeviceScan::InclusiveScan(call.temp, call.tempBytes, products,
                                        last, Multiply{}, items, call.stream);
}

PEER(matrix_product, 0, 1, multiplyMatrices<1>)
PEER(matrix_product, 1, 1, multiplyMatrices<4>)

} // namespace sweep::peers
