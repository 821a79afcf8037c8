//===- Device.cpp - The device layer: chunks of one block -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "sweep-c/Runtime.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;
using LLVM::AtomicOrdering;
using plan::Plan;

static_assert(4 * (kFirstFreeWord + plan::kMaxSplitBlocks) <=
              SWEEP_WORKSPACE_CONTROL_BYTES);

Device::Device(KernelBuilder &k, const Combiner &combine, Val slots)
    : k(k), combine(combine), slots(slots) {
  chunks = k.plan(&Plan::chunks).toI32();
  blocks = k.plan(&Plan::blocks).toI32();
  bool inOrder = k.fold.op.isScan() && k.fold.capabilities.forwardProgress;
  Values first = k.ifElse(
      isSplit() & inOrder, [&] { return Values{drawShare()}; },
      [&] { return Values{k.groupId()}; });
  enter(k.wrap(first.front()));
}

Val Device::drawShare() {
  // Each of a CPU's workgroups ends by drawing one too many.
  Val spare =
      k.fold.capabilities.isSimt() ? k.i32(0) : k.plan(&Plan::groups).toI32();
  return drawTicket(k.i32(kTicketWord), blocks * chunks + spare,
                    /*synchronizes=*/false);
}

std::pair<Val, Val> Device::getChunkAndBlock(Val share) {
  if (blocks.getConstant() == 1)
    return {chunks.getConstant() == 1 ? k.i32(0) : share, k.i32(0)};
  Values quotient = k.ifElse(
      isSplit(), [&] { return Values{share / blocks}; },
      [&] { return Values{k.i32(0)}; });
  Val own = k.wrap(quotient.front());
  return {own, share - own * blocks};
}

void Device::enter(Val number) {
  share = number;
  std::tie(chunk, block) = getChunkAndBlock(share);
  counter = block + kFirstFreeWord;
  auto getSteps = [&](Val part, Val steps, Axis axis) {
    Val first = part.toI64() * steps;
    Val count = k.plan(axis, &plan::Axis::count);
    // Where every part is whole, a static plan then leaves no guards.
    bool isEven = count.getConstant() > 0 && steps.getConstant() > 0 &&
                  *count.getConstant() % *steps.getConstant() == 0;
    return std::pair(first,
                     (isEven ? steps : steps.min(count - first)).toI32());
  };
  std::tie(firstSlice, numSlices) =
      getSteps(block, k.plan(&Plan::blockSteps), Axis::Kept);
  std::tie(firstStep, numSteps) =
      getSteps(chunk, k.plan(&Plan::chunkSteps), Axis::Folded);
}

void Device::forEachShare(function_ref<void()> body) {
  if (!k.fold.op.isScan() || isSplit().getConstant() == 0)
    return body();
  next = emitStackBytes(k, 4);
  Val end = blocks * chunks;
  k.whileBelow(share, end, [&](Val number) {
    enter(number);
    storeValue(k, next, end, {4});
    body();
    return k.wrap(loadValue(k, next, k.getI32Type(), {4}));
  });
}

void Device::prefetchNextShare(Operands &operands) {
  auto locate = [&](Val number) {
    auto [ownChunk, ownBlock] = getChunkAndBlock(number);
    Cursor slice =
        operands.atSlice(k.i64(0), ownBlock, k.plan(&Plan::stripLength));
    Val steps = ownChunk.toI64() * k.plan(&Plan::chunkSteps);
    return operands.advance(slice, Axis::Folded,
                            steps * k.plan(&Plan::runLength));
  };
  auto getDistances = [&] {
    Val drawn = drawShare();
    storeValue(k, next, drawn, {4});
    Cursor from = locate(share),
           to = locate(k.select(drawn < blocks * chunks, drawn, share));
    Values distances;
    for (auto [here, there] : llvm::zip_equal(from, to))
      distances.push_back(there - here);
    return distances;
  };
  operands.aimPrefetch(isSplit(), getDistances);
}

/// The last of `count` tickets leaves the word zero for the next launch.
Val Device::drawTicket(Val word, Val count, bool synchronizes) {
  return k.computeOnce([&] {
    // Some back ends drop an ordering that is given on the atomic itself.
    if (synchronizes)
      k.fence(AtomicOrdering::release);
    Val ticket = k.increment(word);
    if (synchronizes)
      k.fence(AtomicOrdering::acquire);
    k.ifThen(ticket.equals(count - 1), [&] { k.storeRelease(word, k.i32(0)); });
    return ticket;
  });
}

Val Device::getIndex(Val slot, Val copy) {
  Val first = (copy * blocks + block).toI64() * slots.toI64();
  return first + slot.toI64();
}

void Device::storeChunk(Val slot, const Partial &partial) {
  combine.store(k.scratch(), getIndex(slot, chunk), partial);
}

Partial Device::foldChunks(Val slot, Val begin, Val end) {
  return combine.walk(
      begin, end, k.i32(1), {}, [&](Val at, const Prefix &prefix) {
        return combine(prefix.local,
                       combine.load(k.scratch(), getIndex(slot, at)));
      });
}

Val Device::finishLast() {
  return arrive(k.i32(kFinishedWord), blocks * chunks);
}

Val Device::arrive(Val word, Val count) {
  k.fence(AtomicOrdering::release);
  k.barrier();
  Val last = drawTicket(word, count, /*synchronizes=*/true).equals(count - 1);
  k.ifThen(last, [&] { k.fence(AtomicOrdering::acquire); });
  return last;
}

void Device::takeTurn(function_ref<void()> body) {
  k.spinUntil({},
              [&](Values &) { return k.loadAcquire(counter).equals(chunk); });
  body();
  Val next = chunk + 1;
  Val isLast = next.equals(chunks);
  k.storeRelease(counter, k.select(isLast, k.i32(0), next));
}

Partial Device::handOn(Val slot, const Partial &aggregate) {
  // The carry has two levels, as in Combiner::walk, to keep long sums accurate.
  Val outerIndex = getIndex(slot, k.i32(0)),
      innerIndex = getIndex(slot, k.i32(1));
  auto loadIf = [&](Val condition, Val index) {
    return combine.branch(
        condition, [&] { return combine.load(k.scratch(), index); },
        [] { return Partial(); });
  };
  Val phase = chunk & (plan::kBlockSteps - 1);
  Partial outer = loadIf(chunk >= plan::kBlockSteps, outerIndex);
  Partial inner = loadIf(phase > 0, innerIndex);
  Partial extended = combine(inner, aggregate);
  k.ifThen(
      phase.equals(plan::kBlockSteps - 1),
      [&] { combine.store(k.scratch(), outerIndex, combine(outer, extended)); },
      [&] { combine.store(k.scratch(), innerIndex, extended); });
  return combine(outer, inner);
}
