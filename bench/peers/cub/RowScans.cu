//===- RowScans.cu - Scans along the last dimension with CUB --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Segments.h"

namespace sweep::peers {

template <typename Method>
cudaError_t scanRows(const Call &call) {
  return Method::scan(call, call.in<float>(), call.out<float>(), call.extent(0),
                      call.inner());
}

template <int Length>
cudaError_t scanTinyRows(const Call &call) {
  using Row = Pack<float, Length>;
  return transformRows<Length, Row>(call, [] ANYWHERE(Row row) {
    for (int i = 1; i < Length; ++i)
      row.at[i] += row.at[i - 1];
    return row;
  });
}

PEER(row_scan, 0, 2, scanRows<ByKey>)
PEER(row_scan, 1, 2, scanRows<ByLaunch>)
PEER(row_scan, 2, 2, scanTinyRows<7>)

template <typename Method>
cudaError_t scanRecurrences(const Call &call) {
  RecurrenceArrays<1> arrays(call);
  return Method::scan(call, reading(arrays), writing(arrays), call.extent(0),
                      call.inner());
}

PEER(row_recurrence, 0, 2, scanRecurrences<ByKey>)
PEER(row_recurrence, 1, 2, scanRecurrences<ByLaunch>)

/// Reversing the whole array reverses each row, and the rows' order is free.
template <typename T>
auto backwards(const Call &call, T *array) {
  return cuda::std::make_reverse_iterator(array + call.size());
}

cudaError_t scanBackwardsByKey(const Call &call) {
  return cub::DeviceScan::ExclusiveSumByKey(
      call.temp, call.tempBytes, segmentKeys(call.inner()),
      backwards(call, call.in<float>()), backwards(call, call.out<float>()),
      call.size(), cuda::std::equal_to<>{}, call.stream);
}

cudaError_t scanBackwardsByBlock(const Call &call) {
  auto starts = segmentStarts(call.inner());
  return cub::DeviceSegmentedScan::ExclusiveSegmentedScan(
      call.temp, call.tempBytes, backwards(call, call.in<float>()),
      backwards(call, call.out<float>()), starts, starts + 1, call.extent(0),
      Plus{}, 0.0f, call.stream);
}

PEER(reverse_scan, 0, 2, scanBackwardsByKey)
PEER(reverse_scan, 1, 2, scanBackwardsByBlock)

} // namespace sweep::peers
