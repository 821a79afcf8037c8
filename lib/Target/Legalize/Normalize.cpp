//===- Normalize.cpp - Forms that the back end and drivers get right ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

bool isBool(Value *value) { return value->getType()->isIntOrIntVectorTy(1); }

/// Each method returns a replacement, or null to keep the instruction.
class Normalizer : public InstVisitor<Normalizer, Value *> {
public:
  explicit Normalizer(Builder &b) : b(b) {}

  Value *visitInstruction(Instruction &) { return nullptr; }

  // A SPIR-V boolean has no size, no order and no arithmetic.

  Value *visitLoadInst(LoadInst &load) {
    if (!isBool(&load) || load.isAtomic())
      return nullptr;
    return b.CreateTrunc(loadPart(b, load, b.getInt8Ty(), 0), load.getType());
  }

  Value *visitStoreInst(StoreInst &store) {
    Value *value = store.getValueOperand();
    if (!isBool(value) || store.isAtomic())
      return nullptr;
    return storePart(b, store, toByte(value, /*isSigned=*/false), 0);
  }

  Value *visitCastInst(CastInst &cast) {
    Value *source = cast.getOperand(0);
    Type *type = cast.getType();
    if (isBool(source) && isa<UIToFPInst, SIToFPInst>(cast))
      return b.CreateCast(cast.getOpcode(),
                          toByte(source, isa<SIToFPInst>(cast)), type);
    if (!isBool(&cast))
      return nullptr;
    if (!isa<TruncInst>(cast))
      source =
          b.CreateCast(cast.getOpcode(), source, type->getWithNewBitWidth(8));
    return b.CreateIsNotNull(b.CreateAnd(source, 1));
  }

  Value *visitBinaryOperator(BinaryOperator &op) {
    if (!isBool(&op) || op.isBitwiseLogicOp())
      return nullptr;
    Value *x = toByte(op.getOperand(0), /*isSigned=*/false);
    Value *y = toByte(op.getOperand(1), /*isSigned=*/false);
    return b.CreateTrunc(b.CreateBinOp(op.getOpcode(), x, y), op.getType());
  }

  Value *visitICmpInst(ICmpInst &compare) {
    Value *x = compare.getOperand(0), *y = compare.getOperand(1);
    if (!isBool(x) && !x->getType()->isPointerTy())
      return nullptr;
    // Nor can pointers be compared before SPIR-V 1.4.
    auto toInteger = [&](Value *value) {
      return isBool(value) ? toByte(value, compare.isSigned())
                           : b.CreatePtrToInt(value, b.getInt64Ty());
    };
    x = toInteger(x);
    return b.CreateICmp(compare.getPredicate(), x, toInteger(y));
  }

  /// Drivers turn OpOrdered and OpUnordered into library calls.
  Value *visitFCmpInst(FCmpInst &compare) {
    bool ordered = compare.getPredicate() == CmpInst::FCMP_ORD;
    if (!ordered && compare.getPredicate() != CmpInst::FCMP_UNO)
      return nullptr;
    auto test = [&](Value *x) {
      return ordered ? b.CreateFCmpOEQ(x, x) : b.CreateFCmpUNE(x, x);
    };
    Value *x = compare.getOperand(0), *y = compare.getOperand(1);
    Value *first = test(x);
    if (x == y)
      return first;
    return ordered ? b.CreateAnd(first, test(y)) : b.CreateOr(first, test(y));
  }

  /// Before SPIR-V 1.4, a condition has as many lanes as the result.
  Value *visitSelectInst(SelectInst &select) {
    select.setCondition(broadcast(b, select.getCondition(), select.getType()));
    return nullptr;
  }

  /// All memory is bytes, so the back end has no pointee types to reconcile.
  Value *visitGetElementPtrInst(GetElementPtrInst &gep) {
    if (gep.getSourceElementType()->isIntegerTy(8) &&
        gep.getNumIndices() == 1 &&
        gep.getOperand(1)->getType()->isIntegerTy(64))
      return nullptr;
    return b.CreatePtrAdd(
        gep.getPointerOperand(),
        emitGEPOffset(&b, gep.getDataLayout(), &gep, /*NoAssumptions=*/true));
  }

  Value *visitAllocaInst(AllocaInst &alloca) {
    alloca.setAllocatedType(
        bytesOf(alloca.getAllocatedType(), alloca.getDataLayout()));
    return nullptr;
  }

  static Type *bytesOf(Type *type, const DataLayout &layout) {
    return ArrayType::get(Type::getInt8Ty(type->getContext()),
                          layout.getTypeAllocSize(type));
  }

private:
  Value *toByte(Value *flag, bool isSigned) {
    return b.CreateIntCast(flag, flag->getType()->getWithNewBitWidth(8),
                           isSigned);
  }

  Builder &b;
};

} // namespace

/// Overflow flags need an extension, and the back end widens `reassoc` to all
/// of fast-math.
void dropHints(Function &kernel) {
  for (Instruction &inst : instructions(kernel)) {
    inst.dropPoisonGeneratingFlags();
    if (isa<FPMathOperator>(inst))
      inst.copyFastMathFlags(FastMathFlags());
    inst.dropUnknownNonDebugMetadata(LLVMContext::MD_nontemporal);
    if (auto *call = dyn_cast<CallInst>(&inst))
      call->setAttributes({});
  }
}

/// SPIR-V wants each block after those that dominate it.
static void sortBlocks(Function &kernel) {
  BasicBlock *previous = nullptr;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel)) {
    if (previous)
      block->moveAfter(previous);
    previous = block;
  }
}

void normalize(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    if (!global.hasInitializer() || !isa<UndefValue>(global.getInitializer()))
      continue;
    const DataLayout &layout = module.getDataLayout();
    global.setAlignment(layout.getPreferredAlign(&global));
    global.replaceInitializer(
        UndefValue::get(Normalizer::bytesOf(global.getValueType(), layout)));
  }
  for (Function &function : module) {
    function.setAttributes({});
    if (function.isDeclaration())
      continue;
    expandEach(function, [](Builder &b, Instruction &inst) {
      return Normalizer(b).visit(inst);
    });
    sortBlocks(function);
  }
}

} // namespace sweep::legalize
