//===- SplitIntegers.cpp - Wide integers as two halves --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parts are the low half, then the high half. Widths are powers of two.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

unsigned widthOf(Value *value) {
  return value->getType()->getIntegerBitWidth();
}

class IntegerSplitter : public TypeRewriter {
public:
  using TypeRewriter::TypeRewriter;

private:
  bool isIllegal(Type *type) const override {
    return type->isIntegerTy() && type->getIntegerBitWidth() > 64;
  }

  Parts splitConstant(Constant *constant) override {
    unsigned half = widthOf(constant) / 2;
    Type *type = b.getIntNTy(half);
    return {b.CreateTrunc(constant, type),
            b.CreateTrunc(b.CreateLShr(constant, half), type)};
  }

  std::optional<Parts> rewrite(Instruction &inst) override {
    if (isa<LoadInst, StoreInst>(inst))
      return splitAccess(inst);
    if (isa<ZExtInst, SExtInst, TruncInst>(inst))
      return resize(inst);
    if (auto *compare = dyn_cast<ICmpInst>(&inst))
      return Parts{compareHalves(*compare)};
    if (auto *op = dyn_cast<BinaryOperator>(&inst))
      return arithmetic(*op);
    if (auto *call = dyn_cast<IntrinsicInst>(&inst))
      return countBits(*call);
    return std::nullopt;
  }

  /// The low `bits` bits of an integer, or its extension to that many.
  Value *castTo(Value *value, unsigned bits, bool isSigned) {
    Type *type = b.getIntNTy(bits);
    Parts parts = partsOf(value);
    if (parts.size() == 1 || bits < widthOf(value))
      return b.CreateIntCast(parts[0], type, isSigned);
    Value *high = b.CreateIntCast(parts[1], type, isSigned);
    high = b.CreateShl(high, widthOf(parts[0]));
    return b.CreateOr(high, b.CreateZExt(parts[0], type));
  }

  Parts resize(Instruction &inst) {
    Value *source = inst.getOperand(0);
    unsigned width = widthOf(&inst), half = width / 2;
    bool isSigned = isa<SExtInst>(inst);
    if (!isIllegal(inst.getType()))
      return {castTo(source, width, isSigned)};
    Value *low = castTo(source, half, isSigned);
    if (isa<TruncInst>(inst)) {
      Value *high = b.CreateLShr(partsOf(source)[0], half);
      return {low, b.CreateTrunc(high, low->getType())};
    }
    return {low, isSigned ? b.CreateAShr(low, half - 1) : b.getIntN(half, 0)};
  }

  Value *compareHalves(ICmpInst &compare) {
    Parts x = partsOf(compare.getOperand(0));
    Parts y = partsOf(compare.getOperand(1));
    Value *low = b.CreateICmp(compare.getUnsignedPredicate(), x[0], y[0]);
    Value *high = b.CreateICmp(compare.getPredicate(), x[1], y[1]);
    return b.CreateSelect(b.CreateICmpEQ(x[1], y[1]), low, high);
  }

  std::optional<Parts> arithmetic(BinaryOperator &op) {
    Parts x = partsOf(op.getOperand(0)), y = partsOf(op.getOperand(1));
    Instruction::BinaryOps code = op.getOpcode();
    if (op.isIntDivRem())
      return std::nullopt;
    if (op.isShift())
      return shift(code, x, y[0]);

    Value *low = b.CreateBinOp(code, x[0], y[0]);
    if (code == Instruction::Mul) {
      Value *high = multiplyHigh(x[0], y[0]);
      high = b.CreateAdd(high, b.CreateMul(x[0], y[1]));
      return Parts{low, b.CreateAdd(high, b.CreateMul(x[1], y[0]))};
    }
    Value *high = b.CreateBinOp(code, x[1], y[1]);
    if (op.isBitwiseLogicOp())
      return Parts{low, high};
    Value *carry = code == Instruction::Add ? b.CreateICmpULT(low, x[0])
                                            : b.CreateICmpULT(x[0], y[0]);
    carry = b.CreateZExt(carry, low->getType());
    return Parts{low, b.CreateBinOp(code, high, carry)};
  }

  /// The high half of the unsigned product, by long multiplication.
  Value *multiplyHigh(Value *x, Value *y) {
    unsigned digit = widthOf(x) / 2;
    APInt mask = APInt::getLowBitsSet(widthOf(x), digit);
    Value *x0 = b.CreateAnd(x, mask), *x1 = b.CreateLShr(x, digit);
    Value *y0 = b.CreateAnd(y, mask), *y1 = b.CreateLShr(y, digit);
    auto addProduct = [&](Value *sum, Value *left, Value *right) {
      return b.CreateAdd(sum, b.CreateMul(left, right));
    };
    Value *first = addProduct(b.CreateLShr(b.CreateMul(x0, y0), digit), x1, y0);
    Value *second = addProduct(b.CreateAnd(first, mask), x0, y1);
    Value *high = addProduct(b.CreateLShr(first, digit), x1, y1);
    return b.CreateAdd(high, b.CreateLShr(second, digit));
  }

  /// Bits leave the half `from` and enter the half `to`.
  Parts shift(Instruction::BinaryOps code, const Parts &x, Value *amount) {
    bool left = code == Instruction::Shl;
    Value *from = x[left ? 0 : 1], *to = x[left ? 1 : 0];
    auto forward = left ? Instruction::Shl : Instruction::LShr;
    auto backward = left ? Instruction::LShr : Instruction::Shl;
    unsigned half = widthOf(from);

    Value *within = b.CreateAnd(amount, half - 1);
    Value *shifted = b.CreateBinOp(code, from, within);
    // Two steps, since a shift by the whole width is poison.
    Value *crossing = b.CreateBinOp(backward, from, b.getIntN(half, 1));
    crossing = b.CreateBinOp(backward, crossing, b.CreateXor(within, half - 1));
    Value *merged = b.CreateOr(b.CreateBinOp(forward, to, within), crossing);
    Value *fill = code == Instruction::AShr ? b.CreateAShr(from, half - 1)
                                            : b.getIntN(half, 0);
    Value *far = b.CreateIsNotNull(b.CreateAnd(amount, half));
    from = b.CreateSelect(far, fill, shifted);
    to = b.CreateSelect(far, shifted, merged);
    return left ? Parts{from, to} : Parts{to, from};
  }

  std::optional<Parts> countBits(IntrinsicInst &call) {
    Intrinsic::ID id = call.getIntrinsicID();
    if (!is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz}, id))
      return std::nullopt;
    Parts x = partsOf(call.getArgOperand(0));
    if (id == Intrinsic::ctlz)
      std::swap(x[0], x[1]);
    auto count = [&](Value *half) {
      return id == Intrinsic::ctpop
                 ? b.CreateUnaryIntrinsic(id, half)
                 : b.CreateBinaryIntrinsic(id, half, b.getFalse());
    };
    Value *first = count(x[0]), *second = count(x[1]);
    Value *zero = Constant::getNullValue(first->getType());
    if (id != Intrinsic::ctpop)
      second = b.CreateSelect(b.CreateIsNull(x[0]), second, zero);
    return Parts{b.CreateAdd(first, second), zero};
  }
};

} // namespace

Error splitIntegers(Function &kernel) {
  return IntegerSplitter(kernel).runUntilLegal();
}

} // namespace sweep::legalize
