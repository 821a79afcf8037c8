//===- LowerAtomics.cpp - Atomics and fences as SPIR-V builtins -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Left to itself, the back end makes atomic loads and stores plain ones, and
// emits fences that order no storage class.
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Steps.h"

using namespace llvm;

namespace sweep::spirv {

/// SPIR-V's Scope. The system scope becomes the device's: kernels share no
/// memory with a running host, and few devices offer more.
static Value *scopeOf(Builder &b, Instruction &inst) {
  constexpr unsigned device = 1, workgroup = 2;
  SyncScope::ID scope = *getAtomicSyncScopeID(&inst);
  bool narrow = scope == b.getContext().getOrInsertSyncScopeID("workgroup");
  return b.getInt32(narrow ? workgroup : device);
}

/// SPIR-V's Memory Semantics. An LLVM ordering covers every address space.
static Value *semanticsOf(Builder &b, AtomicOrdering ordering) {
  constexpr unsigned workgroupMemory = 0x100, globalMemory = 0x200;
  auto covering = [&](unsigned order) {
    return b.getInt32(order | workgroupMemory | globalMemory);
  };
  switch (ordering) {
  case AtomicOrdering::Acquire:
    return covering(0x2);
  case AtomicOrdering::Release:
    return covering(0x4);
  case AtomicOrdering::AcquireRelease:
    return covering(0x8);
  case AtomicOrdering::SequentiallyConsistent:
    return covering(0x10);
  default:
    return b.getInt32(0);
  }
}

static StringRef builtinFor(AtomicRMWInst::BinOp op) {
  switch (op) {
  case AtomicRMWInst::Xchg:
    return "__spirv_AtomicExchange";
  case AtomicRMWInst::Add:
    return "__spirv_AtomicIAdd";
  case AtomicRMWInst::Sub:
    return "__spirv_AtomicISub";
  case AtomicRMWInst::And:
    return "__spirv_AtomicAnd";
  case AtomicRMWInst::Or:
    return "__spirv_AtomicOr";
  case AtomicRMWInst::Xor:
    return "__spirv_AtomicXor";
  default:
    return "";
  }
}

static Value *lowerAccess(Builder &b, Instruction &inst, StringRef builtin,
                          Value *address, AtomicOrdering ordering,
                          Value *operand = nullptr) {
  Type *type = operand ? operand->getType() : inst.getType();
  if (builtin.empty() || !(type->isIntegerTy(32) || type->isIntegerTy(64)))
    return nullptr;
  SmallVector<Value *> arguments = {address, scopeOf(b, inst),
                                    semanticsOf(b, ordering)};
  if (operand)
    arguments.push_back(operand);
  return callBuiltin(b, builtin, inst.getType(), arguments);
}

static Value *lowerAtomic(Builder &b, Instruction &inst) {
  if (auto *fence = dyn_cast<FenceInst>(&inst))
    return callBuiltin(
        b, "__spirv_MemoryBarrier", b.getVoidTy(),
        {scopeOf(b, inst), semanticsOf(b, fence->getOrdering())});
  if (auto *rmw = dyn_cast<AtomicRMWInst>(&inst))
    return lowerAccess(b, inst, builtinFor(rmw->getOperation()),
                       rmw->getPointerOperand(), rmw->getOrdering(),
                       rmw->getValOperand());
  if (auto *load = dyn_cast<LoadInst>(&inst); load && load->isAtomic())
    return lowerAccess(b, inst, "__spirv_AtomicLoad", load->getPointerOperand(),
                       load->getOrdering());
  if (auto *store = dyn_cast<StoreInst>(&inst); store && store->isAtomic())
    return lowerAccess(b, inst, "__spirv_AtomicStore",
                       store->getPointerOperand(), store->getOrdering(),
                       store->getValueOperand());
  return nullptr;
}

void lowerAtomics(Function &kernel) { expandEach(kernel, lowerAtomic); }

} // namespace sweep::spirv
