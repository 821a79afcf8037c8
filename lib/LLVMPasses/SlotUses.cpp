//===- SlotUses.cpp - Everything that touches a stack slot ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SlotUses.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sweep::llvm_passes;

/// A pointer with more is walking an array.
constexpr int kMaxOffsets = 4;

SlotUses::SlotUses(AllocaInst &slot) : slot(&slot) {
  std::optional<TypeSize> size = slot.getAllocationSize(slot.getDataLayout());
  if (slot.isStaticAlloca() && size && size->isFixed() &&
      size->getFixedValue() <= kMaxBytes && !slot.isSwiftError()) {
    bytes = size->getFixedValue();
  } else {
    obstacle = "it is not a small slot of fixed size";
    isMerged = any_of(slot.users(), IsaPred<PHINode, SelectInst>);
    return;
  }

  pointers.insert({&slot, 0});
  for (size_t next = 0; next < pointers.size(); ++next) {
    auto [pointer, offset] = pointers[next];
    for (Use &use : pointer->uses())
      if (StringRef found = follow(use, offset); obstacle.empty())
        obstacle = found;
  }
}

StringRef SlotUses::addPointer(Value *pointer, int64_t offset) {
  if (pointers.contains({pointer, offset}))
    return "";
  if (offset < 0 || offset > bytes ||
      (isa<PHINode, SelectInst>(pointer) &&
       count(make_first_range(pointers), pointer) == kMaxOffsets))
    return "a pointer walks through it";
  pointers.insert({pointer, offset});
  return "";
}

StringRef SlotUses::addAccess(const Access &access) {
  if (access.getUser()->isVolatile() || access.getUser()->isAtomic())
    return "an access is volatile or atomic";
  if (access.bytes < 0 || access.bytes > bytes - access.offset)
    return "an access may pass its end";
  accesses.push_back(access);
  return "";
}

StringRef SlotUses::follow(Use &use, int64_t offset) {
  auto *user = cast<Instruction>(use.getUser());
  const DataLayout &layout = user->getDataLayout();
  if (isa<PHINode, SelectInst>(user))
    isMerged = true;
  if (isa<PHINode, SelectInst, AddrSpaceCastInst, BitCastInst>(user) &&
      user->getType()->isPointerTy())
    return addPointer(user, offset);

  if (auto *element = dyn_cast<GetElementPtrInst>(user);
      element && element->getType()->isPointerTy()) {
    APInt distance(layout.getIndexTypeSizeInBits(element->getType()), 0);
    if (!element->accumulateConstantOffset(layout, distance) ||
        !distance.isSignedIntN(32))
      return "it is indexed by a variable";
    return addPointer(element, offset + distance.getSExtValue());
  }

  if (isa<LoadInst>(user) ||
      (isa<StoreInst>(user) &&
       use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
    TypeSize size = layout.getTypeStoreSize(getLoadStoreType(user));
    return addAccess(
        {&use, offset,
         size.isFixed() ? static_cast<int64_t>(size.getFixedValue()) : -1,
         isa<StoreInst>(user)});
  }
  if (auto *bulk = dyn_cast<MemIntrinsic>(user)) {
    auto *length = dyn_cast<ConstantInt>(bulk->getLength());
    return addAccess({&use, offset, length ? length->getSExtValue() : -1,
                      &use == &bulk->getRawDestUse()});
  }
  if (user->isLifetimeStartOrEnd()) {
    lifetimes.push_back(user);
    return "";
  }
  if (auto *call = dyn_cast<CallBase>(user);
      call && call->isArgOperand(&use) &&
      call->onlyReadsMemory(use.getOperandNo()) &&
      call->doesNotCapture(use.getOperandNo()))
    return addAccess({&use, offset, bytes - offset, /*writes=*/false});
  return isa<ICmpInst>(user) ? "its address is compared"
                             : "its address escapes";
}

SmallVector<AllocaInst *> sweep::llvm_passes::findSlots(Function &function) {
  SmallVector<AllocaInst *> slots;
  for (Instruction &inst : function.getEntryBlock())
    if (auto *slot = dyn_cast<AllocaInst>(&inst))
      slots.push_back(slot);
  return slots;
}
