//===- PromoteIntegers.cpp - Odd integer widths ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A promoted value is held zero-extended.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

Type *promotedType(Type *type) {
  unsigned width = type->getScalarSizeInBits();
  if (!type->isIntOrIntVectorTy() || width == 1)
    return type;
  return type->getWithNewBitWidth(std::max(8u, bit_ceil(width)));
}

/// How many bits promotion adds.
unsigned padding(Type *type) {
  return promotedType(type)->getScalarSizeInBits() -
         type->getScalarSizeInBits();
}

bool readsSign(Instruction &inst, unsigned operand) {
  if (auto *compare = dyn_cast<ICmpInst>(&inst))
    return compare->isSigned();
  if (inst.getOpcode() == Instruction::AShr)
    return operand == 0;
  return isa<SExtInst, SIToFPInst>(inst) ||
         inst.getOpcode() == Instruction::SDiv ||
         inst.getOpcode() == Instruction::SRem;
}

class IntegerPromoter : public TypeRewriter {
public:
  using TypeRewriter::TypeRewriter;

private:
  bool isIllegal(Type *type) const override {
    return promotedType(type) != type;
  }

  Parts splitConstant(Constant *constant) override {
    return {b.CreateZExt(constant, promotedType(constant->getType()))};
  }

  std::optional<Parts> rewrite(Instruction &inst) override {
    if (isa<LoadInst, StoreInst>(inst))
      return access(inst);
    Value *result = compute(inst);
    if (!result)
      return std::nullopt;
    return Parts{clearPadding(result, inst.getType())};
  }

  Value *clearPadding(Value *value, Type *original) {
    if (!isIllegal(original))
      return value;
    return b.CreateAnd(
        value, APInt::getLowBitsSet(value->getType()->getScalarSizeInBits(),
                                    original->getScalarSizeInBits()));
  }

  /// The result of `inst`, with anything in its padding.
  Value *compute(Instruction &inst) {
    SmallVector<Value *> operands = inputs(inst);
    for (auto [index, operand] : enumerate(operands)) {
      unsigned spare = padding(operand->getType());
      operand = partsOf(operand).front();
      if (spare && readsSign(inst, index))
        operand = b.CreateAShr(b.CreateShl(operand, spare), spare);
    }
    Type *type = promotedType(inst.getType());
    if (isa<TruncInst, ZExtInst, SExtInst>(inst))
      return b.CreateIntCast(operands[0], type, isa<SExtInst>(inst));
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&inst))
      return countBits(*intrinsic, operands[0]);
    if (isa<BitCastInst>(inst))
      return nullptr;
    return recreate(b, inst, type, operands);
  }

  Value *countBits(IntrinsicInst &call, Value *value) {
    Type *type = value->getType();
    Intrinsic::ID id = call.getIntrinsicID();
    switch (id) {
    case Intrinsic::ctpop:
      return b.CreateUnaryIntrinsic(id, value);
    case Intrinsic::ctlz:
      return b.CreateSub(b.CreateBinaryIntrinsic(id, value, b.getFalse()),
                         ConstantInt::get(type, padding(call.getType())));
    case Intrinsic::cttz: {
      APInt stop = APInt::getOneBitSet(type->getScalarSizeInBits(),
                                       call.getType()->getScalarSizeInBits());
      return b.CreateBinaryIntrinsic(id, b.CreateOr(value, stop), b.getFalse());
    }
    default:
      return nullptr;
    }
  }

  /// Touches only the bytes of the original type: i56 is 4, 2 and 1 of them.
  Parts access(Instruction &inst) {
    Type *original = getLoadStoreType(&inst), *type = promotedType(original);
    unsigned size = inst.getDataLayout().getTypeStoreSize(original);
    auto *store = dyn_cast<StoreInst>(&inst);
    Value *value = store ? partsOf(store->getValueOperand()).front()
                         : Constant::getNullValue(type);
    for (uint64_t offset = 0; offset < size;) {
      unsigned bytes = bit_floor(size - offset);
      Type *chunkType = b.getIntNTy(8 * bytes);
      if (store) {
        Value *chunk = b.CreateLShr(value, 8 * offset);
        storePart(b, *store, b.CreateTrunc(chunk, chunkType), offset);
      } else {
        Value *chunk = loadPart(b, cast<LoadInst>(inst), chunkType, offset);
        chunk = b.CreateShl(b.CreateZExt(chunk, type), 8 * offset);
        value = b.CreateOr(chunk, value);
      }
      offset += bytes;
    }
    return {clearPadding(value, inst.getType())};
  }
};

} // namespace

Error promoteIntegers(Function &kernel) {
  return IntegerPromoter(kernel).runOnce();
}

} // namespace sweep::legalize
