//===- Device.h - The device layer: chunks of one block ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_DEVICE_H
#define SWEEP_LIB_SCHEDULE_DEVICE_H

#include "Operands.h"

namespace sweep {

/// The first control word is the fault flag. Those from kFirstFreeWord on count
/// each block's chunks, or hold descriptors. All are zero between launches.
constexpr int64_t kFinishedWord = 8, kTicketWord = 16, kFirstFreeWord = 32;

/// This workgroup's share of the plan, and how it meets those that hold its
/// block's other chunks. A slot is one of the block's `slots` partials.
class Device {
public:
  /// In a scan, every earlier chunk has started when this one does.
  Device(KernelBuilder &k, const Combiner &combine, Val slots);

  /// On a CPU, a workgroup of a split scan goes on to other shares until none
  /// is left. `body` must then call `prefetchNextShare`.
  void forEachShare(llvm::function_ref<void()> body);
  /// Draws the next share, so that it is read while this one is written.
  void prefetchNextShare(Operands &operands);

  /// i32 numbers.
  Val chunk, chunks;
  /// The first kept and folded steps as i64, and how many there are as i32.
  Val firstSlice, numSlices, firstStep, numSteps;

  Val isSplit() const { return chunks > 1; }

  void storeChunk(Val slot, const Partial &partial);
  /// Folds the stored partials of some chunks.
  Partial foldChunks(Val slot, Val begin, Val end);

  /// Whether this is the last of the block's workgroups to have stored its
  /// chunk; if so, it may read them all. Nobody waits.
  Val arriveLast() { return arrive(counter, chunks); }
  /// The same among all the launch's workgroups.
  Val finishLast();

  /// Runs `body` after the previous chunk's and before the next one's. It
  /// waits, so it needs a device where what has started goes on.
  void takeTurn(llvm::function_ref<void()> body);
  /// During a turn, gives the fold of the earlier chunks, and hands on this
  /// one's `aggregate`.
  Partial handOn(Val slot, const Partial &aggregate);

private:
  Val drawShare();
  std::pair<Val, Val> getChunkAndBlock(Val share);
  void enter(Val share);
  Val drawTicket(Val word, Val count, bool synchronizes);
  Val arrive(Val word, Val count);
  Val getIndex(Val slot, Val copy);

  KernelBuilder &k;
  const Combiner &combine;
  Val slots, share, block, blocks, counter;
  /// A stack slot for the next share.
  mlir::Value next;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_DEVICE_H
