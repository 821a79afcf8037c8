//===- CheckLegal.cpp - What may reach the back end -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The back end aborts the process on what it cannot select, so this lists what
// is known to work and refuses the rest.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace sweep::legalize {

static bool isLegalType(Type *type, Limits limits) {
  if (type->isPointerTy())
    return is_contained({Private, Global, ReadOnly, Workgroup},
                        type->getPointerAddressSpace());
  if (type->isVectorTy() && !limits.allowsLanes(laneCount(type)))
    return false;
  type = type->getScalarType();
  if (type->isIntegerTy())
    return type->isIntegerTy(1) || isLegalWidth(type->getIntegerBitWidth());
  return type->isVoidTy() || type->isLabelTy() || type->isFloatTy() ||
         (limits.hasHalf && type->isHalfTy()) ||
         (limits.hasDouble && type->isDoubleTy());
}

static bool isLegalOperation(Instruction &inst) {
  if (any_of(inputs(inst), IsaPred<ConstantExpr, Function>))
    return false;
  if (auto *call = dyn_cast<CallInst>(&inst)) {
    Function *callee = call->getCalledFunction();
    return callee && callee->isDeclaration() && !callee->isIntrinsic();
  }
  if (auto *alloca = dyn_cast<AllocaInst>(&inst))
    return alloca->isStaticAlloca() && !alloca->isArrayAllocation();
  if (inst.isCast())
    return !isa<AddrSpaceCastInst, PtrToAddrInst>(inst);
  return !inst.isAtomic() &&
         isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, PHINode,
             LoadInst, StoreInst, GetElementPtrInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst, BranchInst, ReturnInst,
             UnreachableInst>(inst);
}

Error checkLegal(Module &module, Limits limits) {
  for (GlobalVariable &global : module.globals())
    if (global.getAddressSpace() != Workgroup || !global.hasInitializer() ||
        !isa<UndefValue>(global.getInitializer()))
      return unsupported("global '" + global.getName() +
                         "', which is not uninitialised workgroup memory");
  for (Function &function : module)
    for (Instruction &inst : instructions(function))
      if (!isLegalOperation(inst) || involves(inst, [&](Type *type) {
            return !isLegalType(type, limits);
          }))
        return unsupported(inst);
  return Error::success();
}

} // namespace sweep::legalize
