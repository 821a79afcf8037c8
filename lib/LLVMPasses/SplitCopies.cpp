//===- SplitCopies.cpp - Copies of slots, field by field ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SplitCopies.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;
using namespace sweep::llvm_passes;

/// By offset. The first type found for an offset stays.
using Fields = std::map<int64_t, Type *>;

namespace {
/// Where one end of a memory intrinsic may lie.
struct End {
  Fields *fields;
  int64_t offset;
};
} // namespace

static Fields findFields(const SlotUses &uses) {
  const DataLayout &layout = uses.slot->getDataLayout();
  Fields fields;
  auto add = [&](Type *type, int64_t offset) {
    SmallVector<Type *> leaves;
    SmallVector<TypeSize> offsets;
    ComputeValueTypes(layout, type, leaves, &offsets,
                      TypeSize::getFixed(offset));
    for (auto [leaf, at] : zip_equal(leaves, offsets))
      // A type with spare bits would not copy them, and an array of bytes says
      // nothing of what it holds.
      if (layout.typeSizeEqualsStoreSize(leaf) &&
          (leaf == type || !leaf->isIntegerTy(8)))
        fields.emplace(at.getFixedValue(), leaf);
  };
  for (const SlotUses::Access &access : uses.accesses)
    if (isa<LoadInst, StoreInst>(access.getUser()))
      add(getLoadStoreType(access.getUser()), access.offset);
  add(uses.slot->getAllocatedType(), 0);
  return fields;
}

static int64_t getLength(const MemIntrinsic &bulk) {
  return cast<ConstantInt>(bulk.getLength())->getSExtValue();
}

/// The fields at any end of `bulk`, by their offsets in it.
static Fields collectFields(const MemIntrinsic &bulk, ArrayRef<End> ends) {
  Fields found;
  for (auto [fields, start] : ends)
    for (auto [offset, type] : *fields)
      if (offset >= start &&
          offset - start +
                  bulk.getDataLayout().getTypeStoreSize(type).getFixedValue() <=
              static_cast<uint64_t>(getLength(bulk)))
        found.emplace(offset - start, type);
  return found;
}

/// Covers `bulk` without overlap, with integers where there is no field.
static Fields choosePieces(const MemIntrinsic &bulk, Fields fields) {
  Fields pieces;
  for (int64_t at = 0, length = getLength(bulk); at < length;) {
    auto next = fields.lower_bound(at);
    int64_t gap = (next == fields.end() ? length : next->first) - at;
    Type *type = gap == 0
                     ? next->second
                     : IntegerType::get(
                           bulk.getContext(),
                           8 * bit_floor<uint64_t>(std::min<int64_t>(gap, 8)));
    pieces[at] = type;
    at += bulk.getDataLayout().getTypeStoreSize(type);
  }
  return pieces;
}

static Value *repeatByte(IRBuilder<> &b, Value *byte, Type *type,
                         const DataLayout &layout) {
  if (isa<Constant>(byte) && cast<Constant>(byte)->isNullValue())
    return Constant::getNullValue(type);
  unsigned bytes = layout.getTypeStoreSize(type);
  return b.CreateBitCast(b.CreateVectorSplat(bytes, byte),
                         b.getIntNTy(8 * bytes));
}

/// All loads come first, since the two ends may be one slot.
static void split(MemIntrinsic &bulk, const Fields &pieces) {
  IRBuilder<> b(&bulk);
  const DataLayout &layout = bulk.getDataLayout();
  auto locate = [&](Value *pointer, int64_t offset) {
    return offset ? b.CreateInBoundsPtrAdd(
                        pointer,
                        ConstantInt::get(
                            layout.getIndexType(pointer->getType()), offset))
                  : pointer;
  };
  SmallVector<Value *> values;
  for (auto [offset, type] : pieces) {
    auto *copy = dyn_cast<MemTransferInst>(&bulk);
    values.push_back(
        copy ? b.CreateAlignedLoad(
                   type, locate(copy->getRawSource(), offset),
                   commonAlignment(copy->getSourceAlign().valueOrOne(), offset))
             : repeatByte(b, cast<MemSetInst>(bulk).getValue(), type, layout));
  }
  for (auto [offset, value] : zip_equal(make_first_range(pieces), values))
    b.CreateAlignedStore(
        value, locate(bulk.getRawDest(), offset),
        commonAlignment(bulk.getDestAlign().valueOrOne(), offset));
  bulk.eraseFromParent();
}

void sweep::llvm_passes::splitCopies(ArrayRef<SlotUses> slots) {
  std::vector<Fields> fields;
  fields.reserve(slots.size());
  MapVector<MemIntrinsic *, SmallVector<End, 2>> copies;
  for (const SlotUses &uses : slots) {
    Fields &own = fields.emplace_back(findFields(uses));
    for (const SlotUses::Access &access : uses.accesses)
      if (auto *bulk = dyn_cast<MemIntrinsic>(access.getUser()))
        copies[bulk].push_back({&own, access.offset});
  }

  for (bool spreads = true; std::exchange(spreads, false);)
    for (auto &[bulk, ends] : copies)
      for (auto [offset, type] : collectFields(*bulk, ends))
        for (End end : ends)
          spreads |= end.fields->emplace(end.offset + offset, type).second;

  for (auto &[bulk, ends] : copies)
    split(*bulk, choosePieces(*bulk, collectFields(*bulk, ends)));
}
