//===- SimtSlabs.cpp - Folding short slices on a GPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A workgroup stages some whole slabs, and each thread folds its share of their
// slices by itself.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "Stage.h"

using namespace mlir;
using namespace sweep;

void sweep::emitSimtSlabs(KernelBuilder &k) {
  Operands operands(k);
  Combiner combine(k, 1);
  Stage stage(k, operands.memory);
  Val blockSteps = k.plan(&plan::Plan::blockSteps),
      rows = k.extent(Axis::Folded, 0).toI32();
  Val first = k.groupId().toI64() * blockSteps;
  Val slices =
      blockSteps.min(k.plan(Axis::Kept, &plan::Axis::count) - first).toI32();
  bool isScan = k.fold.op.isScan();

  stage.fill(operands.atSlice(first, k.i32(0), k.i64(1)), slices, rows);
  k.loop(k.threadId(), slices, k.fold.capabilities.groupSize, {},
         [&](Val number, ValueRange) {
           Tile slice = {{operands.atSlice(first, number, k.i64(1))}, 1};
           auto step = [&](Val row, Prefix prefix) {
             Tile tile = operands.getRowTile(slice.cursors.front(), row, 1, 1);
             Partials items = operands.load(tile);
             if (!isScan)
               return combine(prefix.local, items.front());
             operands.store(tile, combine.scan(prefix, items));
             return prefix.local;
           };
           Partial init = operands.loadInit(slice);
           Prefix prefix = isScan ? combine.startScan(init) : Prefix{{}, init};
           prefix.local = step(k.i32(0), prefix);
           Partial total = combine.repeat(k.i32(1), rows, 1, prefix, step);
           if (!isScan)
             operands.store(slice, total);
           return Values();
         });
  if (isScan)
    stage.release(/*hasOutputs=*/true);
}
