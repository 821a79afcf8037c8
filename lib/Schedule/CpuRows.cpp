//===- CpuRows.cpp - Folding rows on a CPU --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup is one thread. It takes each of its rows in turn, a run at a
// time.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Kernels.h"
#include "OutputStreams.h"
#include "RowWalker.h"

using namespace mlir;
using namespace sweep;

namespace {
class CpuRows {
public:
  explicit CpuRows(KernelBuilder &k)
      : k(k), operands(k), walker(k, operands), streams(k, operands.memory),
        combine(k, 1), device(k, combine, k.i32(1)) {}

  void emit() {
    device.forEachShare([&] {
      k.forEach(k.i32(0), device.numSlices, [&](Val slice) {
        Cursor row = operands.atSlice(device.firstSlice, slice, k.i64(1));
        k.fold.op.isScan() ? scanRow(row) : reduceRow(row);
      });
    });
    streams.close();
  }

private:
  using Run = RowWalker::Run;

  Partial walkRuns(const Cursor &row, const Combiner &with, const Prefix &start,
                   function_ref<Partial(const Run &, const Prefix &)> step);
  Partial foldChunk(const Cursor &row);
  void reduceRow(const Cursor &row);
  void scanRow(const Cursor &row);

  KernelBuilder &k;
  Operands operands;
  RowWalker walker;
  OutputStreams streams;
  Combiner combine;
  Device device;
};
} // namespace

Partial
CpuRows::walkRuns(const Cursor &row, const Combiner &with, const Prefix &start,
                  function_ref<Partial(const Run &, const Prefix &)> step) {
  return with.walk(k.i32(0), device.numSteps, k.i32(1), start,
                   [&](Val run, const Prefix &prefix) {
                     return step(walker.getRun(row, device.firstStep, run),
                                 prefix);
                   });
}

Partial CpuRows::foldChunk(const Cursor &row) {
  if (!k.fold.spec.commutative || k.tile.lanes == 1)
    return walkRuns(row, combine, {},
                    [&](const Run &run, const Prefix &prefix) {
                      return walker.fold(run, prefix);
                    });

  Combiner combineLanes(k, k.tile.lanes);
  return walker.mergeLanes(operands.versionByBroadcast(combineLanes, [&] {
    return walkRuns(row, combineLanes, {},
                    [&](const Run &run, const Prefix &prefix) {
                      return walker.foldByLane(run, prefix);
                    });
  }));
}

void CpuRows::reduceRow(const Cursor &row) {
  auto finish = [&](const Partial &total) {
    Tile output = {{row}, 1};
    operands.store(output, combine(operands.loadInit(output), total));
  };
  Partial total = foldChunk(row);
  Val zero = k.i32(0);
  k.ifThen(
      device.isSplit(),
      [&] {
        device.storeChunk(zero, total);
        k.ifThen(device.arriveLast(),
                 [&] { finish(device.foldChunks(zero, zero, device.chunks)); });
      },
      [&] { finish(total); });
}

void CpuRows::scanRow(const Cursor &row) {
  Partial earlier = combine.branch(
      device.isSplit(),
      [&] {
        Partial aggregate = foldChunk(row), before;
        device.takeTurn([&] { before = device.handOn(k.i32(0), aggregate); });
        return before;
      },
      [] { return Partial(); });
  device.prefetchNextShare(operands);
  Partial carry = combine(operands.loadInit({{row}, 1}), earlier);
  walkRuns(row, combine, combine.startScan(carry),
           [&](const Run &run, const Prefix &prefix) {
             streams.open(run.start, k.i32(1), run.length, k.i32(1),
                          (run.length & (k.tile.lanes - 1)).equals(0));
             return walker.scan(run, prefix);
           });
}

void sweep::emitCpuRows(KernelBuilder &k) { CpuRows(k).emit(); }
