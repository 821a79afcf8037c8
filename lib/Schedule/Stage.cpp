//===- Stage.cpp - A piece of memory in workgroup memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Stage.h"

#include "sweep/Support/Storage.h"

using namespace mlir;
using namespace sweep;
using plan::Role;

constexpr int64_t kVector = 16;

static bool isAligned(int64_t lanes, int64_t elementBytes) {
  return lanes > 1 && lanes * elementBytes % kVector == 0;
}

/// For each operand, the one whose buffer stages it, or -1.
static SmallVector<int64_t> assignStageBuffers(const Fold &fold,
                                               int64_t lanes) {
  ArrayRef operands(fold.spec.operands, fold.spec.numOperands);
  SmallVector<int64_t> owners;
  for (auto [number, operand] : llvm::enumerate(operands)) {
    int64_t owner = operand.isStaged ? static_cast<int64_t>(number) : -1;
    // With both aligned, a thread overwrites only what it has itself read.
    for (int64_t input : llvm::seq<int64_t>(fold.op.getInputs().size()))
      if (isAligned(lanes, operand.elementBytes) && operand.isStaged &&
          operand.role == Role::Output && llvm::count(owners, input) == 1 &&
          operands[input].elementBytes == operand.elementBytes)
        owner = input;
    owners.push_back(owner);
  }
  return owners;
}

/// The vectors that each thread copies.
static int64_t countCopies(const Fold &fold, const plan::Tile &tile,
                           int64_t operand) {
  return llvm::divideCeilSigned(tile.stageLength *
                                    fold.spec.operands[operand].elementBytes,
                                kVector * fold.capabilities.groupSize);
}

static int64_t getBufferBytes(const Fold &fold, const plan::Tile &tile,
                              int64_t operand) {
  return (countCopies(fold, tile, operand) * fold.capabilities.groupSize + 2) *
         kVector;
}

int64_t Stage::getBytes(const Fold &fold, const plan::Tile &tile) {
  int64_t bytes = 0;
  for (auto [operand, owner] :
       llvm::enumerate(assignStageBuffers(fold, tile.lanes)))
    if (owner == static_cast<int64_t>(operand))
      bytes += getBufferBytes(fold, tile, owner);
  return bytes;
}

static Type getVectorType(Emitter &emitter) {
  return VectorType::get(kVector / 4, emitter.getI32Type());
}

Stage::Stage(KernelBuilder &k, OperandMemory &memory) : k(k), memory(memory) {
  DenseMap<int64_t, Value> buffers;
  for (auto [operand, owner] :
       llvm::enumerate(assignStageBuffers(k.fold, k.tile.lanes))) {
    if (owner < 0)
      continue;
    Value &buffer = buffers[owner];
    if (!buffer)
      buffer = k.allocateWorkgroupBytes(getBufferBytes(k.fold, k.tile, owner));
    pieces.push_back({static_cast<int64_t>(operand), buffer, {}, {}, {}});
  }
}

void Stage::fill(const Cursor &first, Val slices, Val rows) {
  for (Piece &piece : pieces) {
    int64_t bytes = k.fold.spec.operands[piece.operand].elementBytes;
    Val lowest = first[piece.operand];
    if (k.fold.op.getReverse())
      lowest = lowest +
               (rows - 1).toI64() * k.stride(piece.operand, Axis::Folded, 0);
    Value base = k.importPointer(k.fold.operands[piece.operand]);
    Val offset = lowest * bytes;
    Val shift = isAligned(k.tile.lanes, bytes)
                    ? k.i64(0)
                    : (k.getAddress(base) + offset) & (kVector - 1);
    piece.pointer = k.offsetPointer(base, offset - shift);
    piece.begin = shift.toI32();
    piece.end = piece.begin + slices * rows * bytes;
    memory.redirect(piece.operand, piece.buffer, offset - shift);
  }
  copyIn();
  k.barrier();
}

void Stage::release(bool hasOutputs) {
  k.barrier();
  if (hasOutputs)
    copyOut();
  // A buffer that took outputs may take inputs next.
  if (hasOutputs && k.tile.lanes > 1)
    k.barrier();
  for (const Piece &piece : pieces)
    memory.redirect(piece.operand, {}, {});
}

/// Whole vectors move together, and each byte around them has a thread.
struct Stage::Split {
  /// Where the whole vectors lie, and this thread's first.
  Val first, last, own;
  /// This thread's byte, if it is before the piece's end.
  Val byte;
};

Stage::Split Stage::split(const Piece &piece) {
  Val thread = k.threadId();
  if (piece.begin.getConstant() == 0)
    return {piece.begin, piece.end, thread * kVector, {}};
  Val first = ((piece.begin + (kVector - 1)) & -kVector).min(piece.end);
  Val last = (piece.end & -kVector).max(first), inHead = piece.begin + thread;
  Val inTail = last + (inHead - first);
  return {first, last, first + thread * kVector,
          k.select(inHead < first, inHead, inTail)};
}

void Stage::copyIn() {
  struct Move {
    Value value, to;
  };
  SmallVector<Move> vectors;
  SmallVector<std::pair<Move, Val>> bytes;
  int64_t pitch = k.fold.capabilities.groupSize * kVector;
  for (const Piece &piece : pieces) {
    if (k.fold.operands[piece.operand].role != Role::Input)
      continue;
    auto loadIf = [&](Val exists, Val at, Type type, int64_t alignment) {
      auto load = [&] {
        return Values{loadValue(k, k.offsetPointer(piece.pointer, at), type,
                                {alignment})};
      };
      return k.ifElse(exists, load, [&] { return k.zeros(type); }).front();
    };
    // A store under its load's condition would join it, and hold up the next
    // load. So a missing vector is stored too, past the bytes in use.
    Split own = split(piece);
    for (int64_t copy : llvm::seq(countCopies(k.fold, k.tile, piece.operand))) {
      Val at = own.own + copy * pitch, exists = at < own.last;
      Value loaded = loadIf(exists, at, getVectorType(k), kVector);
      if (!own.byte.isNull())
        at = k.select(exists, at, (at + kVector) & -kVector);
      vectors.push_back({loaded, k.offsetPointer(piece.buffer, at)});
    }
    if (own.byte.isNull())
      continue;
    Val exists = own.byte < piece.end;
    Value loaded = loadIf(exists, own.byte, k.getI8Type(), 1);
    bytes.push_back(
        {{loaded, k.offsetPointer(piece.buffer, own.byte)}, exists});
  }
  for (const Move &move : vectors)
    storeValue(k, move.to, move.value, {kVector});
  for (const auto &[move, exists] : bytes)
    k.ifThen(exists, [&] { storeValue(k, move.to, move.value, {1}); });
}

void Stage::copyOut() {
  int64_t pitch = k.fold.capabilities.groupSize * kVector;
  for (const Piece &piece : pieces) {
    if (k.fold.operands[piece.operand].role != Role::Output)
      continue;
    auto copyIf = [&](Val exists, Val at, Type type, int64_t alignment) {
      k.ifThen(exists, [&] {
        Value value =
            loadValue(k, k.offsetPointer(piece.buffer, at), type, {alignment});
        storeValue(k, k.offsetPointer(piece.pointer, at), value, {alignment});
      });
    };
    Split own = split(piece);
    for (int64_t copy : llvm::seq(countCopies(k.fold, k.tile, piece.operand))) {
      Val at = own.own + copy * pitch;
      copyIf(at < own.last, at, getVectorType(k), kVector);
    }
    if (!own.byte.isNull())
      copyIf(own.byte < piece.end, own.byte, k.getI8Type(), 1);
  }
}
