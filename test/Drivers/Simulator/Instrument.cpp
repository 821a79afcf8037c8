//===- Instrument.cpp - Reporting each access -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ordering.h"
#include "Workgroup.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sweep::simulator;

/// A narrower scope orders nothing between workgroups.
static uint32_t getAtomicEffects(const Instruction &inst,
                                 AtomicOrdering ordering) {
  if (!inst.isAtomic())
    return 0;
  StringRef scope =
      *inst.getContext().getSyncScopeName(*getAtomicSyncScopeID(&inst));
  if (!is_contained({"", "device", "agent"}, scope))
    return 0;
  return Atomic | (isAcquireOrStronger(ordering) ? Acquires : 0U) |
         (isReleaseOrStronger(ordering) ? Releases : 0U);
}

/// Constant tables, and a launch's own arguments.
static bool isUnchecked(const Value *pointer) {
  constexpr unsigned kAirConstants = 2;
  const Value *object = getUnderlyingObject(pointer);
  unsigned space = object->getType()->getPointerAddressSpace();
  return isa<GlobalVariable>(object) ||
         (isa<Argument>(object) && (space == 0 || space == kAirConstants));
}

static void instrument(Instruction &inst) {
  IRBuilder<> b(&inst);
  auto sizeOf = [&](Type *type) {
    return b.getInt64(inst.getDataLayout().getTypeStoreSize(type));
  };
  // `mask` has a bit for each piece of `bytes` that is accessed.
  auto report = [&](Value *pointer, Value *bytes, MaybeAlign alignment,
                    uint32_t effects, Value *mask = nullptr) {
    if (!isUnchecked(pointer))
      callStandIn(
          b, "access", b.getVoidTy(),
          {b.CreatePtrToInt(pointer, b.getInt64Ty()),
           b.CreateZExt(bytes, b.getInt64Ty()), mask ? mask : b.getInt64(1),
           b.getInt32(alignment.valueOrOne().value()), b.getInt32(effects)});
  };
  auto reportLanes = [&](CallInst &call, Type *vector, unsigned pointer,
                         uint32_t effects) {
    auto *type = cast<FixedVectorType>(vector);
    if (type->getNumElements() > 64)
      refuse("a masked access has more than 64 lanes");
    Value *mask = b.CreateBitCast(call.getArgOperand(pointer + 1),
                                  b.getIntNTy(type->getNumElements()));
    report(call.getArgOperand(pointer), sizeOf(type->getElementType()),
           call.getParamAlign(pointer), effects,
           b.CreateZExt(mask, b.getInt64Ty()));
  };

  auto *call = dyn_cast<IntrinsicInst>(&inst);
  Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (auto *load = dyn_cast<LoadInst>(&inst)) {
    report(load->getPointerOperand(), sizeOf(load->getType()), load->getAlign(),
           Reads | getAtomicEffects(inst, load->getOrdering()));
  } else if (auto *store = dyn_cast<StoreInst>(&inst)) {
    report(store->getPointerOperand(), sizeOf(store->getAccessType()),
           store->getAlign(),
           Writes | getAtomicEffects(inst, store->getOrdering()));
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&inst)) {
    report(update->getPointerOperand(), sizeOf(update->getType()),
           update->getAlign(),
           Reads | Writes | getAtomicEffects(inst, update->getOrdering()));
  } else if (auto *fence = dyn_cast<FenceInst>(&inst)) {
    callStandIn(b, "fence", b.getVoidTy(),
                b.getInt32(getAtomicEffects(inst, fence->getOrdering())));
  } else if (auto *block = dyn_cast<MemIntrinsic>(&inst)) {
    if (auto *copy = dyn_cast<MemTransferInst>(block))
      report(copy->getSource(), copy->getLength(), copy->getSourceAlign(),
             Reads);
    report(block->getDest(), block->getLength(), block->getDestAlign(), Writes);
  } else if (id == Intrinsic::masked_load) {
    reportLanes(*call, call->getType(), 0, Reads);
  } else if (id == Intrinsic::masked_store) {
    reportLanes(*call, call->getArgOperand(0)->getType(), 1, Writes);
  } else if (call && call->isLifetimeStartOrEnd()) {
    call->eraseFromParent();
  } else if (isa<AtomicCmpXchgInst>(inst) ||
             (call && id != Intrinsic::prefetch &&
              any_of(call->args(), [](Value *argument) {
                return argument->getType()->isPtrOrPtrVectorTy();
              }))) {
    refuse("there is no check for " + Twine(inst.getOpcodeName()) + " " +
           (call ? call->getCalledFunction()->getName() : ""));
  }
}

void sweep::simulator::instrument(Module &module) {
  for (Function &function : module) {
    for (Instruction &inst : make_early_inc_range(instructions(function)))
      ::instrument(inst);
    for (Instruction &inst : make_early_inc_range(instructions(function))) {
      auto *slot = dyn_cast<AllocaInst>(&inst);
      if (!slot)
        continue;
      IRBuilder<> b(slot);
      slot->replaceAllUsesWith(callStandIn(
          b, "private_memory", slot->getType(),
          b.getInt64(*slot->getAllocationSize(module.getDataLayout()))));
      slot->eraseFromParent();
    }
  }
}
