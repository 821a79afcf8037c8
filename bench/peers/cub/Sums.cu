//===- Sums.cu - Sums with CUB --------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Peer.h"

namespace sweep::peers {

template <typename T>
cudaError_t sum(const Call &call) {
  return cub::DeviceReduce::Sum(call.temp, call.tempBytes, call.in<T>(),
                                call.out<T>(), call.size(), call.stream);
}

/// CUB loads four items at once, so wider items make wider loads.
template <int Width>
cudaError_t sumBFloats(const Call &call) {
  using Item = cuda::std::conditional_t<Width == 1, __nv_bfloat16,
                                        Pack<__nv_bfloat16, Width>>;
  if (call.size() % Width != 0)
    return kUnsuited;
  auto widen = [] ANYWHERE(const Item &item) {
    const auto *values = reinterpret_cast<const __nv_bfloat16 *>(&item);
    float total = values[0];
    for (int i = 1; i < Width; ++i)
      total += float(values[i]);
    return total;
  };
  return cub::DeviceReduce::TransformReduce(
      call.temp, call.tempBytes, call.in<Item>(),
      writing(StoreNarrowed{call.out<__nv_bfloat16>()}), call.size() / Width,
      Plus{}, widen, 0.0f, call.stream);
}

PEER(sum_f32, 0, 1, sum<float>)
PEER(sum_f64, 0, 1, sum<double>)
PEER(sum_i32, 0, 1, sum<uint32_t>)
PEER(sum_bf16, 0, 1, sumBFloats<1>)
PEER(sum_bf16, 1, 1, sumBFloats<8>)

/// A block for each tile, then a second launch.
cudaError_t sumFixedRows(const Call &call) {
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, call.tempBytes, call.in<float>(), call.out<float>(),
      call.extent(0), call.inner(), Plus{}, 0.0f, call.stream);
}

/// A block for each row.
cudaError_t sumOffsetRows(const Call &call) {
  auto starts = segmentStarts(call.inner());
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, call.tempBytes, call.in<float>(), call.out<float>(),
      call.extent(0), starts, starts + 1, Plus{}, 0.0f, call.stream);
}

PEER(row_sum, 0, 2, sumFixedRows)
PEER(row_sum, 1, 2, sumOffsetRows)

/// A segment is a strip of `Width` columns. Eight fill a 32-byte sector.
template <int Width>
cudaError_t sumStrips(const Call &call) {
  using Strip = Pack<float, Width>;
  if (call.inner() % Width != 0 || call.strides[0] % Width != 0)
    return kUnsuited;
  const Strip *in = call.in<Strip>();
  int64_t pitch = call.strides[0] / Width;
  Divisor rows(call.extent(0));
  auto transposed =
      reading([=] ANYWHERE(int i) { return in[i % rows * pitch + i / rows]; });
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, call.tempBytes, transposed, call.out<Strip>(),
      call.inner() / Width, call.extent(0), Plus{}, Strip{}, call.stream);
}

/// CUB gives a segment of up to 16 floats to one thread. So with such pieces of
/// adjacent columns as adjacent segments, every load is coalesced.
constexpr int kPieceRows = 16;

cudaError_t sumPieces(const Call &call, const float *in, int rows,
                      int64_t pitch, float *out) {
  Divisor columns(call.inner());
  auto pieces = reading([=] ANYWHERE(int i) {
    int piece = unsigned(i) / kPieceRows;
    int row = piece / columns * kPieceRows + unsigned(i) % kPieceRows;
    return row < rows ? in[row * pitch + piece % columns] : 0.0f;
  });
  // Such short segments use no storage, so the partial sums may lie there.
  size_t unused = 1;
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, unused, pieces, out,
      cuda::ceil_div(rows, kPieceRows) * call.inner(), kPieceRows, Plus{}, 0.0f,
      call.stream);
}

/// Each pass leaves a sixteenth of the rows.
cudaError_t sumColumnsInPasses(const Call &call) {
  const float *in = call.in<float>();
  int64_t pitch = call.strides[0];
  size_t used = 0;
  for (int rows = call.extent(0);;) {
    int left = cuda::ceil_div(rows, kPieceRows);
    if (call.temp) {
      float *out = left == 1 ? call.out<float>()
                             : static_cast<float *>(call.temp) + used;
      if (cudaError_t error = sumPieces(call, in, rows, pitch, out))
        return error;
      in = out;
    }
    used += size_t(left) * call.inner();
    pitch = call.inner();
    if ((rows = left) == 1)
      break;
  }
  if (!call.temp)
    call.tempBytes = used * sizeof(float);
  return cudaSuccess;
}

PEER(column_sum, 0, 2, sumColumnsInPasses)
PEER(column_sum, 1, 2, sumStrips<8>)
PEER(view_sum, 0, 2, sumColumnsInPasses)
PEER(view_sum, 1, 2, sumStrips<1>)

/// x[i,j,k] * a[i,1,k] * b[1,j,k], with a segment for each j.
cudaError_t sumWeighted(const Call &call) {
  using Quad = Pack<float, 4>;
  if (call.inner() % 4 != 0)
    return kUnsuited;
  const Quad *x = call.in<Quad>(0), *a = call.in<Quad>(1),
             *b = call.in<Quad>(2);
  int segments = call.extent(1), quads = call.inner() / 4;
  Divisor length(call.extent(0) * quads), row(quads);
  auto terms = reading([=] ANYWHERE(int at) {
    int j = at / length, ik = at % length, i = ik / row, k = ik % row;
    Quad xs = x[(i * segments + j) * quads + k], as = a[ik],
         bs = b[j * quads + k];
    float total = as.at[0] * bs.at[0] * xs.at[0];
    for (int lane = 1; lane < 4; ++lane)
      total += as.at[lane] * bs.at[lane] * xs.at[lane];
    return total;
  });
  return cub::DeviceSegmentedReduce::Reduce(
      call.temp, call.tempBytes, terms, call.out<float>(), segments,
      call.extent(0) * quads, Plus{}, 0.0f, call.stream);
}

PEER(weighted_sum, 0, 3, sumWeighted)

} // namespace sweep::peers
