//===- OutputStreams.cpp - Writing outputs in whole cache lines -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputStreams.h"

#include "Lanes.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;

/// Short bursts of stores overlap best with the loads around them.
constexpr int64_t kBurstBytes = 1024;
/// A store of part of a vector may touch this much on either side.
constexpr int64_t kMargin = 2 * kLineBytes;

static Val roundDown(Val address) { return address & -kLineBytes; }
static Val roundUp(Val address) {
  return roundDown(address + (kLineBytes - 1));
}

static Type getLineType(Emitter &emitter) {
  return VectorType::get(kLineBytes / 4, emitter.getI32Type());
}

OutputStreams::OutputStreams(KernelBuilder &k, OperandMemory &memory)
    : k(k), memory(memory) {
  if (k.tile.lanes == 1 || !(k.fold.op.isScan() || sweepsColumns(k.kind)))
    return;
  for (auto [number, operand] : llvm::enumerate(k.fold.operands)) {
    if (operand.role != plan::Role::Output)
      continue;
    Stream &stream = streams.emplace_back();
    stream.operand = number;
    stream.elementBytes = k.fold.spec.operands[number].elementBytes;
    int64_t piece = (k.tile.stageLength + k.tile.lanes) * stream.elementBytes;
    stream.bufferBytes = llvm::alignTo(piece, kLineBytes) + kBurstBytes +
                         kLineBytes + 2 * kMargin;
    stream.pointer = k.importPointer(operand);
    stream.address = k.getAddress(stream.pointer);
    stream.buffer = k.allocateWorkgroupBytes(stream.bufferBytes);
    stream.state = emitStackBytes(k, 3 * 8);
    storeWords(k, stream.state, 0, {k.i64(-kMargin), k.i64(0), k.i64(0)});
  }
}

OutputStreams::State OutputStreams::loadState(const Stream &stream) {
  auto word = [&](int64_t number) {
    return k.wrap(loadValue(k, k.offsetPointer(stream.state, k.i64(8 * number)),
                            k.getI64Type(), {8}));
  };
  return {word(0), word(1), word(2)};
}

Value OutputStreams::getBuffered(const Stream &stream, Val origin,
                                 Val address) {
  return k.offsetPointer(stream.buffer, address - origin);
}

void OutputStreams::prefetchLine(const Stream &stream, Val address) {
  k.emit<LLVM::Prefetch>(
      k.offsetPointer(stream.pointer, address - stream.address), /*rw=*/1,
      /*hint=*/3, /*cache=*/1);
}

/// A line that is written in part must be read first.
void OutputStreams::prefetchEdges(const Stream &stream, Val low, Val high) {
  for (Val edge : {low, high})
    k.ifThen((edge & (kLineBytes - 1)) > 0,
             [&] { prefetchLine(stream, edge); });
}

/// Writes part of one line.
void OutputStreams::writeEdge(const Stream &stream, Val origin, Val low,
                              Val high) {
  if (!k.fold.capabilities.masksLoads) {
    int64_t bytes = stream.elementBytes;
    k.loop(low, high, bytes, {}, [&](Val at, ValueRange) {
      Value element = loadValue(k, getBuffered(stream, origin, at),
                                k.getIntegerType(8 * bytes), {bytes});
      storeValue(k, k.offsetPointer(stream.pointer, at - stream.address),
                 element, {bytes});
      return Values();
    });
    return;
  }
  k.ifThen(low < high, [&] {
    Val line = roundDown(low);
    Value bytes = loadValue(k, getBuffered(stream, origin, line),
                            VectorType::get(kLineBytes, k.getI8Type()), {1});
    Val begin = (low - line).toI32();
    Val mask = getLaneMask(k, begin, (high - line).toI32(), kLineBytes);
    k.emit<LLVM::MaskedStoreOp>(
        bytes, k.offsetPointer(stream.pointer, line - stream.address), mask,
        kLineBytes);
  });
}

void OutputStreams::write(const Stream &stream, Val origin, Val low, Val high) {
  Val first = roundUp(low).min(high), last = roundDown(high).max(first);
  auto writeLines = [&](bool bypassesCache) {
    k.loop(first, last, kLineBytes, {}, [&](Val at, ValueRange) {
      Value line =
          loadValue(k, getBuffered(stream, origin, at), getLineType(k), {4});
      storeValue(k, k.offsetPointer(stream.pointer, at - stream.address), line,
                 {.alignment = kLineBytes, .nontemporal = bypassesCache});
      return Values();
    });
  };
  writeEdge(stream, origin, low, first);
  // The atomic operation that ends a launch orders these with later loads.
  k.ifThen(
      k.plan(&plan::Plan::streamOutputs) > 0, [&] { writeLines(true); },
      [&] { writeLines(false); });
  writeEdge(stream, origin, last, high);
}

/// Writes all but the line that the next piece, from `low`, will complete.
OutputStreams::State OutputStreams::makeRoom(const Stream &stream, State state,
                                             Val low, Val growsUp,
                                             Val growsDown) {
  auto choose = [&](Val up, Val down, Val neither) {
    return k.select(growsUp, up, k.select(growsDown, down, neither));
  };
  State kept;
  kept.low = choose(state.low.max(roundDown(state.high)), state.low, low);
  kept.high = choose(state.high, state.high.min(roundUp(state.low)), low);
  Val from = k.select(growsDown, kept.high, state.low);
  write(stream, state.origin, from, k.select(growsUp, kept.low, state.high));

  Val line = roundDown(kept.low), atBottom = line - kMargin;
  kept.origin = k.select(
      growsDown, roundUp(kept.high) + (kMargin - stream.bufferBytes), atBottom);
  k.ifThen(growsUp | growsDown, [&] {
    Value part = loadValue(k, getBuffered(stream, state.origin, line),
                           getLineType(k), {4});
    storeValue(k, getBuffered(stream, kept.origin, line), part, {4});
  });
  return kept;
}

void OutputStreams::open(const Cursor &first, Val rowLength, Val rows,
                         Val slabs, Val inOrder) {
  bool reverse = k.fold.op.getReverse();
  Val isStreaming = k.plan(&plan::Plan::streamOutputs) > 0;
  for (const Stream &stream : streams) {
    Val lowest = first[stream.operand];
    if (reverse)
      lowest = lowest - ((rows - 1).max(0) * rowLength).toI64();
    Val low = stream.address + lowest * stream.elementBytes;
    Val high = low + (rowLength * rows * slabs).toI64() * stream.elementBytes;

    Val bypass;
    if (!inOrder.isNull()) {
      bypass = inOrder & ((low | high) & (kLineBytes - 1)).equals(0);
      bypass = bypass & isStreaming;
      high = k.select(bypass, low, high);
    }

    // Lines that go through the cache are read first, which can overlap with
    // the work.
    k.ifThen(isStreaming.equals(0), [&] {
      k.loop(low, high, kLineBytes, {}, [&](Val at, ValueRange) {
        prefetchLine(stream, at);
        return Values();
      });
    });

    State state = loadState(stream);
    Val growsUp = low.equals(state.high), growsDown = k.boolean(false);
    Val fits = state.high - state.low < kBurstBytes;
    if (reverse) {
      growsDown = high.equals(state.low) & growsUp.equals(0);
      fits = fits & (low - state.origin >= kMargin);
      fits = fits & (state.origin + (stream.bufferBytes - kMargin) >= high);
    }
    auto toValues = [](State own) {
      return Values{own.origin, own.low, own.high};
    };
    Values next = k.ifElse(
        (growsUp | growsDown) & fits, [&] { return toValues(state); },
        [&] {
          k.ifThen((growsUp | growsDown).equals(0) & isStreaming,
                   [&] { prefetchEdges(stream, low, high); });
          return toValues(makeRoom(stream, state, low, growsUp, growsDown));
        });

    Val origin = k.wrap(next[0]), nextLow = k.wrap(next[1]),
        nextHigh = k.wrap(next[2]);
    storeWords(k, stream.state, 0,
               {origin, reverse ? nextLow.min(low) : nextLow,
                reverse ? nextHigh.max(high) : high});
    memory.redirect(stream.operand, stream.buffer, origin - stream.address,
                    bypass);
  }
}

void OutputStreams::close() {
  for (const Stream &stream : streams) {
    State state = loadState(stream);
    write(stream, state.origin, state.low, state.high);
  }
}
