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

static int64_t countVectors(KernelBuilder &k, int64_t operand) {
  return llvm::divideCeilSigned(
      k.tile.stageLength * k.fold.spec.operands[operand].elementBytes, kVector);
}

Stage::Stage(KernelBuilder &k, OperandMemory &memory) : k(k), memory(memory) {
  for (int64_t operand : llvm::seq(k.fold.spec.numOperands))
    if (k.fold.spec.operands[operand].isStaged)
      pieces.push_back(
          {operand,
           k.allocateWorkgroupBytes((countVectors(k, operand) + 1) * kVector),
           {},
           {},
           {}});
}

void Stage::fill(const Cursor &first, Val slices, Val steps) {
  for (Piece &piece : pieces) {
    int64_t bytes = k.fold.spec.operands[piece.operand].elementBytes;
    Val lowest = first[piece.operand];
    if (k.fold.op.getReverse())
      lowest = lowest +
               (steps - 1).toI64() * k.stride(piece.operand, Axis::Folded, 0);
    Value base = k.importPointer(k.fold.operands[piece.operand]);
    Val offset = lowest * bytes;
    Val shift = (k.getAddress(base) + offset) & (kVector - 1);
    piece.pointer = k.offsetPointer(base, offset - shift);
    piece.begin = shift.toI32();
    piece.end = piece.begin + slices * steps * bytes;
    memory.redirect(piece.operand, piece.buffer, offset - shift);
  }
  copy(Role::Input);
  k.barrier();
}

void Stage::release(bool hasOutputs) {
  k.barrier();
  if (hasOutputs)
    copy(Role::Output);
}

/// Whole vectors move together, and each byte around them has a thread.
void Stage::copy(Role role) {
  struct Move {
    Value value, to;
    Val exists;
    int64_t bytes;
  };
  SmallVector<Move> moves;
  Val thread = k.threadId();
  int64_t threads = k.fold.capabilities.groupSize;
  for (const Piece &piece : pieces) {
    if (k.fold.operands[piece.operand].role != role)
      continue;
    Value from = piece.pointer, to = piece.buffer;
    if (role == Role::Output)
      std::swap(from, to);
    auto load = [&](Val at, Val exists, Type type, int64_t bytes) {
      Values loaded = k.ifElse(
          exists,
          [&] {
            return Values{
                loadValue(k, k.offsetPointer(from, at), type, {bytes})};
          },
          [&] { return k.zeros(type); });
      moves.push_back({loaded.front(), k.offsetPointer(to, at), exists, bytes});
    };

    Val first = ((piece.begin + (kVector - 1)) & -kVector).min(piece.end);
    Val last = (piece.end & -kVector).max(first),
        own = first + thread * kVector;
    for (int64_t vector = 0; vector < countVectors(k, piece.operand);
         vector += threads) {
      Val at = own + vector * kVector;
      load(at, at < last, VectorType::get(kVector / 4, k.getI32Type()),
           kVector);
    }
    Val inHead = piece.begin + thread, isHead = inHead < first;
    Val at = k.select(isHead, inHead, last + (inHead - first));
    load(at, at < piece.end, k.getI8Type(), 1);
  }
  for (const Move &move : moves)
    k.ifThen(move.exists,
             [&] { storeValue(k, move.to, move.value, {move.bytes}); });
}
