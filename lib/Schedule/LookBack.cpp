//===- LookBack.cpp - A scan's carry in a single pass ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LookBack.h"

#include "Operator.h"
#include "sweep-c/Runtime.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;
using LLVM::AtomicOrdering;
using plan::Plan;

static_assert(4 * kFirstFreeWord + 8 * plan::kControlDescriptorWords <=
              SWEEP_WORKSPACE_CONTROL_BYTES);

constexpr int64_t kPublished = int64_t{1} << 32;

static Val usesScratch(KernelBuilder &k) {
  return k.plan(&Plan::scratchBytes) > 0;
}

static Value getWord(Emitter &emitter, Value descriptor, int64_t word) {
  return emitter.offsetPointer(descriptor, emitter.i64(8 * word));
}

static void publish(KernelBuilder &k, Value descriptor, ValueRange fields) {
  int64_t number = 0;
  for (Value field : fields)
    for (Value word : splitIntoWords(k, field, 32))
      k.storeAtomic(getWord(k, descriptor, number++),
                    k.wrap(word).toI64() | kPublished,
                    AtomicOrdering::monotonic);
}

static Values await(KernelBuilder &k, Value descriptor, TypeRange types) {
  SmallVector<Type> wordTypes(k.tile.descriptorWords, k.getI32Type());
  Values words = k.spinUntil(wordTypes, [&](Values &seen) {
    Val all = k.i64(-1);
    for (int64_t number : llvm::seq(k.tile.descriptorWords)) {
      Val word = k.loadAtomic(getWord(k, descriptor, number), k.getI64Type(),
                              AtomicOrdering::monotonic);
      seen.push_back(word.toI32());
      all = all & word;
    }
    return all >= kPublished;
  });
  Values fields;
  ArrayRef<Value> rest = words;
  for (Type type : types) {
    size_t count = llvm::divideCeil(getStorageBytes(type), 4);
    fields.push_back(joinWords(k, rest.take_front(count), type));
    rest = rest.drop_front(count);
  }
  return fields;
}

Partial sweep::lookBack(KernelBuilder &k, const Combiner &combine, Team &team,
                        const Device &device, const Partial &aggregate) {
  Value scratch = k.scratch().pointer,
        control = k.controlWord(k.i32(kFirstFreeWord));
  Value descriptors = k.select(usesScratch(k), scratch, control);
  Val slice = device.firstSlice + team.index.toI64();
  Val slices = k.plan(Axis::Kept, &plan::Axis::count);
  auto locate = [&](Val node) {
    return k.offsetPointer(descriptors, (node.toI64() * slices + slice) *
                                            (8 * k.tile.descriptorWords));
  };
  SmallVector<Type> types = getLaneTypes(k.fold.fields, combine.lanes);
  Val active = team.index < device.numSlices, zero = k.i32(0);

  // Going up, `carry` covers the tiles before this one under its ancestor.
  auto climb = [&](Val level, ValueRange carried) {
    Val firstNode = k.wrap(carried.front());
    Partial carry = {carried.drop_front(2), carried[1]};
    Val shift = level * team.sizeBits, position = device.chunk >> shift;
    Val isLast = ((device.chunk + 1) >> shift) > position;
    k.ifThen(isLast & active & team.member.equals(0), [&] {
      publish(k, locate(firstNode + position),
              combine.getFields(combine(carry, aggregate)));
    });

    Val siblings = k.select(active, position & (team.size - 1), zero);
    Values sibling = k.ifElse(
        team.member < siblings,
        [&] {
          return await(k, locate(firstNode + position - siblings + team.member),
                       types);
        },
        [&] { return k.zeros(types); });
    Partial earlier = team.fold({{sibling, {}}}, siblings);
    carry = combine(earlier, carry);
    Values next = {firstNode + (device.chunks >> shift),
                   carry.flag ? carry.flag : Value(k.boolean(true))};
    next.append(carry.fields);
    return next;
  };
  Values start = {zero, k.boolean(false)};
  start.append(k.zeros(types));
  Values top =
      k.loop(zero, k.plan(&Plan::lookBackLevels).toI32(), 1, start, climb);
  return {Values(llvm::drop_begin(top, 2)), top[1]};
}

void sweep::clearControlDescriptors(KernelBuilder &k, Device &device) {
  k.ifThen(device.isSplit() & usesScratch(k).equals(0), [&] {
    Val words = k.select(device.finishLast(),
                         k.plan(&Plan::descriptorWords).toI32(), k.i32(0));
    k.loop(k.threadId(), words, k.fold.capabilities.groupSize, {},
           [&](Val word, ValueRange) {
             storeValue(k, k.controlWord(word * 2 + kFirstFreeWord), k.i64(0),
                        {8});
             return Values();
           });
  });
}

void sweep::clearScratchDescriptors(KernelBuilder &k) {
  Val word = k.groupId().toI64() * k.fold.capabilities.groupSize;
  word = word + k.threadId().toI64();
  Value scratch = k.scratch().pointer;
  k.ifThen(word < k.plan(&Plan::descriptorWords), [&] {
    storeValue(k, k.offsetPointer(scratch, word * 8), k.i64(0), {8});
  });
}
