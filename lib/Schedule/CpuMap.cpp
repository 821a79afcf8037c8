//===- CpuMap.cpp - Elementwise maps on a CPU -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each slice is one element, so a strip's vectors go straight from their loads
// to their stores.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "OutputStreams.h"

using namespace mlir;
using namespace sweep;

bool sweep::suitsCpuMap(const Fold &fold, plan::Kernel kernel) {
  return kernel == plan::Kernel::Columns &&
         fold.getMaxRank(Axis::Folded) == 0 && !fold.op.getExclusive() &&
         !fold.op.getReverse();
}

void sweep::emitCpuMap(KernelBuilder &k) {
  constexpr int64_t kTileVectors = 4;
  int64_t lanes = k.tile.lanes;
  Operands operands(k);
  OutputStreams streams(k, operands.memory);
  Combiner combine(k, lanes);
  Device device(k, combine, k.i32(1));
  Val length = k.plan(&plan::Plan::stripLength);

  k.forEach(k.i32(0), device.numSlices, [&](Val slice) {
    Cursor strip = operands.atSlice(device.firstSlice, slice, length);
    Val width =
        operands.getStepLength(Axis::Kept, device.firstSlice, slice, length);
    streams.open(strip, width, k.i32(1), k.i32(1),
                 (width & (lanes - 1)).equals(0));
    auto mapTile = [&](Val first, int64_t count) {
      Tile tile = {{}, lanes, {}, count == 1 ? width - first : Val()};
      for (int64_t point : llvm::seq(count))
        tile.cursors.push_back(
            operands.advance(strip, Axis::Kept, first + lanes * point));
      Partials results = operands.load(tile);
      for (auto [at, result] : llvm::zip_equal(tile.cursors, results))
        result = combine(operands.loadInit({{at}, lanes, {}, tile.laneCount}),
                         result);
      operands.store(tile, results);
      return Values();
    };
    Val whole = width & -(kTileVectors * lanes);
    k.loop(k.i32(0), whole, kTileVectors * lanes, {},
           [&](Val first, ValueRange) { return mapTile(first, kTileVectors); });
    k.loop(whole, width, lanes, {},
           [&](Val first, ValueRange) { return mapTile(first, 1); });
  });
  streams.close();
}
