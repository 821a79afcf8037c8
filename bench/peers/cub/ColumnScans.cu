//===- ColumnScans.cu - Scans along an outer dimension with CUB -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Segments.h"

namespace sweep::peers {

/// A segment is a strip of columns. Eight fill a 32-byte sector.
template <typename Method, typename Arrays>
cudaError_t scanStrips(const Call &call) {
  if (call.inner() % Arrays::kWidth != 0)
    return kUnsuited;
  Arrays arrays(call);
  int length = call.extent(call.rank - 2),
      width = call.inner() / Arrays::kWidth;
  Divisor rows(length), strips(width);
  auto locate = [=] ANYWHERE(int i) {
    int segment = i / rows;
    return (segment / strips * length + i % rows) * width + segment % strips;
  };
  return Method::scan(
      call, reading([=] ANYWHERE(int i) { return arrays(locate(i)); }),
      writing([=] ANYWHERE(int i, typename Arrays::Item item) {
        arrays(locate(i), item);
      }),
      call.size() / Arrays::kWidth / length, length);
}

/// An item is a whole row.
template <int Width>
cudaError_t scanNarrowArray(const Call &call) {
  using Row = Pack<float, Width>;
  if (call.inner() != Width)
    return kUnsuited;
  return ByLaunch::scan(call, call.in<Row>(), call.out<Row>(), 1,
                        call.extent(0));
}

PEER(column_scan, 0, 2, scanStrips<ByKey, SumArrays<4>>)
PEER(column_scan, 1, 2, scanStrips<ByBlock, SumArrays<8>>)
PEER(column_scan, 2, 2, scanNarrowArray<8>)
PEER(middle_scan, 0, 3, scanStrips<ByKey, SumArrays<4>>)
PEER(middle_scan, 1, 3, scanStrips<ByBlock, SumArrays<8>>)
PEER(middle_recurrence, 0, 3, scanStrips<ByKey, RecurrenceArrays<4>>)
PEER(middle_recurrence, 1, 3, scanStrips<ByBlock, RecurrenceArrays<8>>)

} // namespace sweep::peers
