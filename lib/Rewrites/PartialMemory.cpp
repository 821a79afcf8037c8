//===- PartialMemory.cpp - Lowering stores and loads of partials ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PartialMemory.h"

#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/PartialLayout.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace sweep;

/// The widest aligned integer at `begin` that ends by `end`, in bytes.
static int64_t getWidestWord(int64_t begin, int64_t end, int64_t limit = 8) {
  int64_t bytes = limit;
  while (begin % bytes != 0 || begin + bytes > end)
    bytes /= 2;
  return bytes;
}

namespace {
/// One partial's place in its array.
struct Slot {
  template <typename OpTy>
  Slot(Emitter &e, OpTy op, FlagPolicy policy)
      : e(e), type(op.getPartial().getType()), layout(type.getFields()) {
    Val index = e.wrap(op.getIndex());
    std::optional<uint64_t> capacity = op.getCapacity();
    int64_t flagLimit = capacity ? policy.workgroupFlagBits / 8 : 8;
    // Setting the flags apart saves space only if the values need no padding
    // after them.
    bool flagsApart =
        flagLimit == 1 && layout.flagOffset % layout.alignment == 0;
    stride = flagsApart ? layout.flagOffset : layout.size;
    start = e.offsetPointer(op.getArray(), index * stride);
    flagBytes = getWidestWord(layout.flagOffset, layout.size, flagLimit);
    flag = flagsApart
               ? e.offsetPointer(op.getArray(), index + *capacity * stride)
               : at(layout.flagOffset);
    flagAccess = flagsApart ? Access{1} : getAccess(layout.flagOffset);
  }

  Value at(int64_t offset) { return e.offsetPointer(start, e.i64(offset)); }
  Access getAccess(int64_t offset) const {
    return {static_cast<int64_t>(llvm::MinAlign(16 | stride, offset))};
  }

  void storeZeros(int64_t begin, int64_t end) {
    for (int64_t bytes = 0; begin < end; begin += bytes) {
      bytes = getWidestWord(begin, end);
      Value zero = e.constant(e.getIntegerType(8 * bytes), 0);
      storeValue(e, at(begin), zero, getAccess(begin));
    }
  }

  Emitter &e;
  PartialType type;
  PartialLayout layout;
  int64_t stride, flagBytes;
  Value start, flag;
  Access flagAccess;
};
} // namespace

static void lowerStore(PartialStoreOp op, FlagPolicy policy) {
  Emitter e(op);
  Slot slot(e, op, policy);
  auto parts = e.emit<PartialUnpackOp>(op.getPartial());
  int64_t written = 0;
  for (auto [field, offset] :
       llvm::zip(parts.getFields(), slot.layout.offsets)) {
    if (policy.writePadding)
      slot.storeZeros(written, offset);
    storeValue(e, slot.at(offset), field, slot.getAccess(offset));
    written = offset + getStorageBytes(field.getType());
  }

  Type flagType =
      e.getIntegerType(policy.writePadding ? 8 * slot.flagBytes : 8);
  storeValue(e, slot.flag, e.emit<arith::ExtUIOp>(flagType, parts.getSet()),
             slot.flagAccess);
  if (policy.writePadding)
    slot.storeZeros(written + slot.flagBytes, slot.stride);
  op.erase();
}

/// Reads the flag's whole word, so that a back end can load the partial at
/// once.
static void lowerLoad(PartialLoadOp op, FlagPolicy policy) {
  Emitter e(op);
  Slot slot(e, op, policy);
  Values fields;
  for (auto [type, offset] :
       llvm::zip(slot.type.getFields(), slot.layout.offsets))
    fields.push_back(
        loadValue(e, slot.at(offset), type, slot.getAccess(offset)));
  Value word = loadValue(e, slot.flag, e.getIntegerType(8 * slot.flagBytes),
                         slot.flagAccess);
  Value flag = e.emit<arith::TruncIOp>(e.getI1Type(), word);
  op->replaceAllUsesWith(e.emit<PartialMakeOp>(slot.type, flag, fields));
  op.erase();
}

void sweep::lowerPartialMemory(Operation *root, FlagPolicy policy) {
  root->walk([&](Operation *op) {
    if (auto store = dyn_cast<PartialStoreOp>(op))
      lowerStore(store, policy);
    else if (auto load = dyn_cast<PartialLoadOp>(op))
      lowerLoad(load, policy);
  });
}
