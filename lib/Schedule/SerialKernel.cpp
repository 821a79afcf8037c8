//===- SerialKernel.cpp - One thread for each output, in order ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For a `serial` reduction, on any target. Nothing is regrouped, so this uses
// none of the layers that fold in trees or blocks.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "Operands.h"

using namespace mlir;
using namespace sweep;

static void foldSlice(KernelBuilder &k, Operands &operands,
                      const Cursor &slice) {
  // A broadcast index takes a 64-bit base and a 32-bit distance from it.
  constexpr int64_t kStretch = int64_t{1} << 29;
  Combiner combine(k, 1);
  Val steps = k.plan(Axis::Folded, &plan::Axis::count);
  auto foldStretch = [&](Val base, ValueRange start) {
    return k.loop(
        k.i32(0), (steps - base).min(kStretch).toI32(), 1, start,
        [&](Val delta, ValueRange state) {
          Tile at = {{operands.atStep(slice, base, delta, k.i64(1))}, 1};
          return combine({state, {}}, operands.load(at).front()).fields;
        });
  };
  Tile output = {{slice}, 1};
  Values init = operands.loadInit(output).fields;
  operands.store(
      output,
      Partial{k.loop(k.i64(0), steps, kStretch, init, foldStretch), {}});
}

void sweep::emitSerial(KernelBuilder &k) {
  Operands operands(k);
  Val share = k.plan(&plan::Plan::blockSteps);
  Val first = k.groupId().toI64() * share;
  Val slices = share.min(k.plan(Axis::Kept, &plan::Axis::count) - first);
  k.loop(k.threadId(), slices.toI32(), k.fold.capabilities.groupSize, {},
         [&](Val slice, ValueRange) {
           foldSlice(k, operands, operands.atSlice(first, slice, k.i64(1)));
           return Values();
         });
}
