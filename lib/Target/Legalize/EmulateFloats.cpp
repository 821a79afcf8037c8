//===- EmulateFloats.cpp - half and bfloat through float ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// float has more than twice the precision of either type, so computing in it
// and rounding again gives the correctly rounded sum, product, quotient and
// root. Where rounding twice would show, the first rounding is to odd.
//
// Conversions are spelled out too: half is optional in OpenCL, and PoCL cannot
// convert vectors of it.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

bool isBFloat(Type *type) { return type->getScalarType()->isBFloatTy(); }

Constant *like(Value *bits, uint32_t value) {
  return ConstantInt::get(bits->getType(), value);
}

constexpr uint32_t floatInfinity = 0x7f800000;
constexpr uint32_t halfMinNormal = 0x400, halfInfinity = 0x7c00,
                   halfNaN = 0x7e00;
/// A normal half's bits, shifted and rebiased, are those of the equal float.
constexpr uint32_t halfShift = 23 - 10, halfRebias = (127 - 15) << 23;

class FloatEmulator : public TypeRewriter {
public:
  FloatEmulator(Function &kernel, bool alsoHalf)
      : TypeRewriter(kernel), alsoHalf(alsoHalf) {}

private:
  bool alsoHalf;

  bool isIllegal(Type *type) const override {
    return isBFloat(type) || (alsoHalf && type->getScalarType()->isHalfTy());
  }

  Parts splitConstant(Constant *constant) override {
    return {asBits(b, constant)};
  }

  std::optional<Parts> rewrite(Instruction &inst) override {
    if (isa<LoadInst, StoreInst>(inst))
      return splitAccess(inst);
    if (Value *result = emulate(inst))
      return Parts{result};
    return std::nullopt;
  }

  Value *emulate(Instruction &inst) {
    Type *type = inst.getType();
    Value *first = inst.getOperand(0);
    switch (inst.getOpcode()) {
    case Instruction::BitCast:
      return b.CreateBitCast(bitsOf(first), partTypes(type).front());
    case Instruction::Select:
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return moveBits(inst);
    case Instruction::FNeg:
      return b.CreateXor(bitsOf(first), 0x8000);
    case Instruction::FPExt:
      return b.CreateFPExt(widen(first), type);
    case Instruction::FPTrunc:
      return narrow(first, type);
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return narrow(integerToFloat(cast<CastInst>(inst)), type);
    case Instruction::Call: {
      Intrinsic::ID id = cast<IntrinsicInst>(inst).getIntrinsicID();
      if (id == Intrinsic::fma)
        return fusedMultiplyAdd(inst);
      return isTriviallyVectorizable(id) ? computeInFloat(inst) : nullptr;
    }
    default:
      return computeInFloat(inst);
    }
  }

  Value *bitsOf(Value *value) { return partsOf(value).front(); }
  Type *floatLike(Type *type) { return type->getWithNewType(b.getFloatTy()); }

  Value *moveBits(Instruction &inst) {
    SmallVector<Value *> operands = inputs(inst);
    for (Value *&operand : operands)
      operand = bitsOf(operand);
    return recreate(b, inst, bitsType(inst.getType()), operands);
  }

  Value *computeInFloat(Instruction &inst) {
    SmallVector<Value *> operands = inputs(inst);
    for (Value *&operand : operands)
      if (isIllegal(operand->getType()))
        operand = widen(operand);
    Type *type = inst.getType();
    if (!isIllegal(type))
      return recreate(b, inst, type, operands);
    return narrow(recreate(b, inst, floatLike(type), operands), type);
  }

  /// The float equal to an emulated value.
  Value *widen(Value *value) {
    Type *wide = floatLike(value->getType());
    Value *bits = b.CreateZExt(bitsOf(value), bitsType(wide));
    bits = isBFloat(value->getType()) ? b.CreateShl(bits, 16) : widenHalf(bits);
    return b.CreateBitCast(bits, wide);
  }

  Value *widenHalf(Value *bits) {
    Type *wide = floatLike(bits->getType());
    Value *magnitude = b.CreateAnd(bits, 0x7fff);
    Value *aligned = b.CreateShl(magnitude, halfShift);
    Value *normal = b.CreateAdd(aligned, like(bits, halfRebias));
    Value *special = b.CreateOr(aligned, floatInfinity);
    Value *subnormal = asBits(b, b.CreateFMul(b.CreateSIToFP(magnitude, wide),
                                              ConstantFP::get(wide, 0x1p-24)));
    Value *result = ifBelow(magnitude, halfInfinity, normal, special);
    result = ifBelow(magnitude, halfMinNormal, subnormal, result);
    return b.CreateOr(result, b.CreateShl(b.CreateAnd(bits, 0x8000), 16));
  }

  /// The bits of the `type` nearest to `value`, with ties to even.
  Value *narrow(Value *value, Type *type) {
    if (value->getType() != floatLike(type)) {
      Value *rounded = b.CreateFPTrunc(value, floatLike(type));
      Value *back = b.CreateFPExt(rounded, value->getType());
      value = roundToOdd(rounded, b.CreateFSub(value, back));
    }
    Value *bits = isBFloat(type) ? narrowToBFloat(value) : narrowToHalf(value);
    return b.CreateTrunc(bits, bitsType(type));
  }

  Value *narrowToBFloat(Value *value) {
    Value *bits = asBits(b, value);
    Value *rounded = shiftToNearestEven(bits, 16);
    // Rounding a NaN could carry into its sign, or leave an infinity.
    Value *quiet = b.CreateOr(b.CreateLShr(bits, 16), 0x40);
    return b.CreateSelect(b.CreateFCmpUNO(value, value), quiet, rounded);
  }

  Value *narrowToHalf(Value *value) {
    Value *bits = asBits(b, value);
    Value *magnitude = b.CreateAnd(bits, 0x7fffffff);
    Value *result = shiftToNearestEven(
        b.CreateSub(magnitude, like(bits, halfRebias)), halfShift);
    result = ifBelow(result, halfInfinity, result, like(bits, halfInfinity));
    // Floats just above 0.5 are spaced like half's subnormals.
    Value *offset = ConstantFP::get(value->getType(), 0.5);
    Value *sum =
        b.CreateFAdd(b.CreateBitCast(magnitude, value->getType()), offset);
    Value *subnormal = b.CreateSub(asBits(b, sum), asBits(b, offset));
    result = ifBelow(magnitude, halfRebias + (halfMinNormal << halfShift),
                     subnormal, result);
    result = ifBelow(magnitude, floatInfinity + 1, result, like(bits, halfNaN));
    return b.CreateOr(result, b.CreateAnd(b.CreateLShr(bits, 16), 0x8000));
  }

  Value *shiftToNearestEven(Value *bits, unsigned amount) {
    Value *odd = b.CreateAnd(b.CreateLShr(bits, amount), 1);
    Value *bias = b.CreateAdd(odd, like(bits, (1 << (amount - 1)) - 1));
    return b.CreateLShr(b.CreateAdd(bits, bias), amount);
  }

  Value *ifBelow(Value *bits, uint32_t limit, Value *below, Value *otherwise) {
    return b.CreateSelect(b.CreateICmpULT(bits, like(bits, limit)), below,
                          otherwise);
  }

  /// Of the two neighbours of `nearest + error`, the one whose last bit is set.
  /// An error of zero or NaN keeps `nearest`.
  Value *roundToOdd(Value *nearest, Value *error) {
    Value *bits = asBits(b, nearest);
    Value *negative = b.CreateIsNeg(bits);
    Value *zero = Constant::getNullValue(error->getType());
    Value *roundedAway = b.CreateXor(b.CreateFCmpOLT(error, zero), negative);
    Value *truncated =
        b.CreateSub(bits, b.CreateZExt(roundedAway, bits->getType()));
    Value *odd = b.CreateOr(truncated, 1);
    bits = b.CreateSelect(b.CreateFCmpONE(error, zero), odd, bits);
    return b.CreateBitCast(bits, nearest->getType());
  }

  /// Rounds to odd, unless the integer fits a float or overflows the result.
  Value *integerToFloat(CastInst &cast) {
    constexpr unsigned precision = 24;
    Value *value = cast.getOperand(0);
    Type *type = value->getType(), *wide = floatLike(type);
    unsigned width = type->getScalarSizeInBits();
    if (width <= precision || !isBFloat(cast.getType()))
      return b.CreateCast(cast.getOpcode(), value, wide);

    Value *negative = isa<SIToFPInst>(cast)
                          ? b.CreateIsNeg(value)
                          : ConstantInt::getFalse(type->getWithNewBitWidth(1));
    Value *magnitude = b.CreateSelect(negative, b.CreateNeg(value), value);
    Value *zeros = b.CreateBinaryIntrinsic(
        Intrinsic::ctlz, b.CreateOr(magnitude, 1), b.getFalse());
    Value *lost = b.CreateLShr(
        ConstantInt::get(type, APInt::getLowBitsSet(width, width - precision)),
        zeros);
    // Any lost bit carries into the last bit that is kept.
    Value *sticky = b.CreateAdd(b.CreateAnd(magnitude, lost), lost);
    Value *merged = b.CreateOr(magnitude, sticky);
    Value *result =
        b.CreateUIToFP(b.CreateAnd(merged, b.CreateNot(lost)), wide);
    return b.CreateSelect(negative, b.CreateFNeg(result), result);
  }

  /// The product is exact in the wider type, and two-sum gives the error of
  /// the addition.
  Value *fusedMultiplyAdd(Instruction &inst) {
    Type *type = inst.getType();
    Type *wide =
        type->getWithNewType(isBFloat(type) ? b.getDoubleTy() : b.getFloatTy());
    SmallVector<Value *> in = inputs(inst);
    for (Value *&operand : in)
      operand = b.CreateFPExt(widen(operand), wide);
    Value *product = b.CreateFMul(in[0], in[1]);
    Value *sum = b.CreateFAdd(product, in[2]);
    Value *added = b.CreateFSub(sum, product);
    Value *productError = b.CreateFSub(product, b.CreateFSub(sum, added));
    Value *error = b.CreateFAdd(productError, b.CreateFSub(in[2], added));
    return narrow(roundToOdd(sum, error), type);
  }
};

} // namespace

Error emulateFloats(Function &kernel, bool alsoHalf) {
  return FloatEmulator(kernel, alsoHalf).runOnce();
}

} // namespace sweep::legalize
