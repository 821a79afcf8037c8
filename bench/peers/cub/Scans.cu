//===- Scans.cu - Scans of whole arrays with CUB --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Peer.h"

namespace sweep::peers {

template <typename T, typename Op = Plus>
cudaError_t scan(const Call &call) {
  return cub::DeviceScan::InclusiveScan(call.temp, call.tempBytes, call.in<T>(),
                                        call.out<T>(), Op{}, call.size(),
                                        call.stream);
}

/// What DeviceScan runs when it is required to be `run_to_run`. That overload
/// allocates its storage in each call, which would be timed.
cudaError_t scanRepeatably(const Call &call) {
  return cub::detail::scan::dispatch<cub::ForceInclusive::No,
                                     /*StableReductionOrder=*/true>(
      call.temp, call.tempBytes, call.in<float>(), call.out<float>(), Plus{},
      cub::NullType{}, uint32_t(call.size()), call.stream);
}

PEER(scan_f32, 0, 1, scan<float>)
PEER(scan_f32, 1, 1, scanRepeatably)
PEER(scan_i32, 0, 1, scan<uint32_t>)
PEER(scan_i64, 0, 1, scan<uint64_t>)

template <typename T>
cudaError_t scanAsFloats(const Call &call) {
  const T *in = call.in<T>();
  return cub::DeviceScan::InclusiveScan(
      call.temp, call.tempBytes,
      reading([=] ANYWHERE(int i) { return float(in[i]); }),
      writing(StoreNarrowed{call.out<T>()}), Plus{}, call.size(), call.stream);
}

/// CUB moves narrow elements one by one. This scans the totals of 16-byte packs
/// instead, and its output iterator reads each pack again, from the cache.
template <typename T, typename Wide, typename Op, int Neutral>
cudaError_t scanPacks(const Call &call) {
  constexpr int kWidth = 16 / sizeof(T);
  using Item = Pack<T, kWidth>;
  if (call.size() % kWidth != 0)
    return kUnsuited;
  const Item *in = call.in<Item>();
  Item *out = call.out<Item>();
  auto totals = reading([=] ANYWHERE(int i) {
    Item item = in[i];
    Wide total = item.at[0];
    for (int at = 1; at < kWidth; ++at)
      total = Op{}(total, Wide(item.at[at]));
    return total;
  });
  auto carries = writing([=] ANYWHERE(int i, Wide carry) {
    Item item = in[i];
    for (T &element : item.at)
      element = T(carry = Op{}(carry, Wide(element)));
    out[i] = item;
  });
  return cub::DeviceScan::ExclusiveScan(call.temp, call.tempBytes, totals,
                                        carries, Op{}, Wide(Neutral),
                                        call.size() / kWidth, call.stream);
}

PEER(max_scan_i8, 0, 1, scan<int8_t, cuda::maximum<>>)
PEER(max_scan_i8, 1, 1, scanPacks<int8_t, int, cuda::maximum<>, INT8_MIN>)
PEER(scan_f16, 0, 1, scanAsFloats<__half>)
PEER(scan_f16, 1, 1, scanPacks<__half, float, Plus, 0>)
PEER(scan_bf16, 0, 1, scanAsFloats<__nv_bfloat16>)
PEER(scan_bf16, 1, 1, scanPacks<__nv_bfloat16, float, Plus, 0>)

struct alignas(8) Best {
  float value;
  int position;
};

/// A scan keeps the order, so a tie needs no comparison of positions.
cudaError_t scanMaxima(const Call &call) {
  const float *in = call.in<float>();
  float *values = call.out<float>(0);
  int64_t *positions = call.out<int64_t>(1);
  return cub::DeviceScan::InclusiveScan(
      call.temp, call.tempBytes,
      reading([=] ANYWHERE(int i) { return Best{in[i], i}; }),
      writing([=] ANYWHERE(int i, Best best) {
        values[i] = best.value;
        positions[i] = best.position;
      }),
      [] ANYWHERE(Best left, Best right) {
        return right.value > left.value ? right : left;
      },
      call.size(), call.stream);
}

PEER(running_argmax, 0, 1, scanMaxima)

} // namespace sweep::peers
