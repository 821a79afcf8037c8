//===- ExpandIntrinsics.cpp - Intrinsics as plain instructions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each expansion holds for any width and lane count, so the type legalisers
// that follow need not know these intrinsics.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace sweep::legalize {

static Value *makePair(Builder &b, Type *type, Value *first, Value *second) {
  Value *pair = b.CreateInsertValue(PoisonValue::get(type), first, 0);
  return b.CreateInsertValue(pair, second, 1);
}

/// Returns the wrapped result and whether it overflowed.
static std::pair<Value *, Value *> withOverflow(Builder &b,
                                                BinaryOpIntrinsic &call) {
  Value *x = call.getLHS(), *y = call.getRHS();
  Instruction::BinaryOps code = call.getBinaryOp();
  Value *result = b.CreateBinOp(code, x, y);
  if (code == Instruction::Mul) {
    Type *wide = x->getType()->getWithNewBitWidth(
        2 * x->getType()->getScalarSizeInBits());
    auto extend = [&](Value *value) {
      return b.CreateIntCast(value, wide, call.isSigned());
    };
    Value *wideX = extend(x);
    Value *exact = b.CreateMul(wideX, extend(y));
    return {result, b.CreateICmpNE(exact, extend(result))};
  }
  // Adding a positive number must not go down, nor subtracting one go up.
  auto less = call.isSigned() ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  Value *wrapped = code == Instruction::Add ? b.CreateICmp(less, result, x)
                                            : b.CreateICmp(less, x, result);
  return {result,
          call.isSigned() ? b.CreateXor(wrapped, b.CreateIsNeg(y)) : wrapped};
}

static Value *saturate(Builder &b, SaturatingInst &call) {
  auto [result, overflow] = withOverflow(b, call);
  Type *type = call.getType();
  unsigned width = type->getScalarSizeInBits();
  Value *limit = call.getBinaryOp() == Instruction::Add
                     ? Constant::getAllOnesValue(type)
                     : Constant::getNullValue(type);
  if (call.isSigned())
    limit = b.CreateXor(b.CreateAShr(call.getLHS(), width - 1),
                        APInt::getSignedMaxValue(width));
  return b.CreateSelect(overflow, limit, result);
}

static Value *funnelShift(Builder &b, IntrinsicInst &call) {
  Type *type = call.getType();
  Value *high = call.getArgOperand(0), *low = call.getArgOperand(1);
  bool left = call.getIntrinsicID() == Intrinsic::fshl;
  unsigned width = type->getScalarSizeInBits();
  Value *whole = ConstantInt::get(type, width);
  Value *amount = isPowerOf2_32(width)
                      ? b.CreateAnd(call.getArgOperand(2), width - 1)
                      : b.CreateURem(call.getArgOperand(2), whole);
  Value *rest = b.CreateSub(whole, amount);
  Value *upper = b.CreateShl(high, left ? amount : rest);
  Value *merged = b.CreateOr(upper, b.CreateLShr(low, left ? rest : amount));
  return b.CreateSelect(b.CreateIsNull(amount), left ? high : low, merged);
}

/// Reverses the order of the groups of `group` bits.
static Value *reverseGroups(Builder &b, Value *value, unsigned group) {
  unsigned width = value->getType()->getScalarSizeInBits();
  Value *result = Constant::getNullValue(value->getType());
  for (unsigned bit = 0; bit < width; bit += group) {
    Value *piece = b.CreateAnd(b.CreateLShr(value, bit),
                               APInt::getLowBitsSet(width, group));
    result = b.CreateOr(b.CreateShl(piece, width - group - bit), result);
  }
  return result;
}

static Value *compareThreeWay(Builder &b, CmpIntrinsic &call) {
  auto holds = [&](CmpInst::Predicate predicate) {
    return b.CreateZExt(b.CreateICmp(predicate, call.getLHS(), call.getRHS()),
                        call.getType());
  };
  Value *greater = holds(call.getGTPredicate());
  return b.CreateSub(greater, holds(call.getLTPredicate()));
}

/// OpenCL's fmax and fmin drop NaN and leave the sign of zero open.
static Value *floatExtremum(Builder &b, IntrinsicInst &call, bool isMax,
                            bool keepsNaN) {
  Value *x = call.getArgOperand(0), *y = call.getArgOperand(1);
  Type *type = call.getType();
  auto pick = [&](Value *first, Value *second) {
    auto beats = isMax ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT;
    return b.CreateSelect(b.CreateFCmp(beats, first, second), first, second);
  };
  Value *result = pick(x, y);
  if (!call.hasNoSignedZeros()) {
    // The two orders disagree only on the sign of a zero, or on NaN.
    Value *bits = asBits(b, result);
    bits = b.CreateBinOp(isMax ? Instruction::And : Instruction::Or, bits,
                         asBits(b, pick(y, x)));
    result = b.CreateBitCast(bits, type);
  }
  if (call.hasNoNaNs())
    return result;
  if (keepsNaN)
    return b.CreateSelect(b.CreateFCmpUNO(x, y), ConstantFP::getQNaN(type),
                          result);
  result = b.CreateSelect(b.CreateFCmpUNO(x, x), y, result);
  return b.CreateSelect(b.CreateFCmpUNO(y, y), x, result);
}

static APInt signMask(Value *value) {
  return APInt::getSignMask(value->getType()->getScalarSizeInBits());
}

static Value *magnitudeBits(Builder &b, Value *value) {
  return b.CreateAnd(asBits(b, value), ~signMask(value));
}

/// Each class is a range of magnitudes, with or without the sign bit.
static Value *testClass(Builder &b, IntrinsicInst &call) {
  Value *x = call.getArgOperand(0);
  uint64_t wanted = cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
  const fltSemantics &format = x->getType()->getScalarType()->getFltSemantics();
  APInt sign = signMask(x), zero = APInt::getZero(sign.getBitWidth());
  APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
  struct Range {
    FPClassTest positive, negative;
    APInt begin, end;
  };
  const Range ranges[] = {
      {fcPosZero, fcNegZero, zero, zero + 1},
      {fcPosSubnormal, fcNegSubnormal, zero + 1, normal},
      {fcPosNormal, fcNegNormal, normal, infinity},
      {fcPosInf, fcNegInf, infinity, infinity + 1},
      {fcSNan, fcSNan, infinity + 1, quiet},
      {fcQNan, fcQNan, quiet, sign},
  };

  Type *type = bitsType(x->getType());
  Value *result = ConstantInt::getFalse(call.getType());
  for (const Range &range : ranges) {
    bool positive = wanted & range.positive, negative = wanted & range.negative;
    if (!positive && !negative)
      continue;
    Value *bits = positive && negative ? magnitudeBits(b, x) : asBits(b, x);
    APInt begin = positive ? range.begin : range.begin | sign;
    Value *inside =
        b.CreateICmpULT(b.CreateSub(bits, ConstantInt::get(type, begin)),
                        ConstantInt::get(type, range.end - range.begin));
    result = b.CreateOr(inside, result);
  }
  return result;
}

/// LLVM's ExpandReductions skips odd lane counts and the NaN-aware extrema.
static Value *reduceLanes(Builder &b, IntrinsicInst &call) {
  Intrinsic::ID id = call.getIntrinsicID();
  auto combine = [&](Value *x, Value *y) -> Value * {
    if (id == Intrinsic::vector_reduce_fmaximum)
      return b.CreateMaximum(x, y);
    if (id == Intrinsic::vector_reduce_fminimum)
      return b.CreateMinimum(x, y);
    unsigned code = getArithmeticReductionInstruction(id);
    if (Instruction::isBinaryOp(code))
      return b.CreateBinOp(static_cast<Instruction::BinaryOps>(code), x, y);
    return b.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), x, y);
  };

  Value *result = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  Value *vector = call.getArgOperand(call.arg_size() - 1);
  unsigned lanes = laneCount(vector->getType());
  bool ordered = result && !call.hasAllowReassoc();
  while (!ordered && lanes % 4 == 0) {
    lanes /= 2;
    auto slice = [&](int first) {
      return b.CreateShuffleVector(vector,
                                   to_vector(seq<int>(first, first + lanes)));
    };
    Value *lower = slice(0);
    vector = combine(lower, slice(lanes));
  }
  for (unsigned i = 0; i < lanes; ++i) {
    Value *lane = b.CreateExtractElement(vector, i);
    result = result ? combine(result, lane) : lane;
  }
  return result;
}

static Value *expandIntrinsic(Builder &b, IntrinsicInst &call) {
  Type *type = call.getType();
  if (auto *checked = dyn_cast<WithOverflowInst>(&call)) {
    auto [result, overflow] = withOverflow(b, *checked);
    return makePair(b, type, result, overflow);
  }
  if (auto *saturating = dyn_cast<SaturatingInst>(&call))
    return saturate(b, *saturating);
  if (auto *compare = dyn_cast<CmpIntrinsic>(&call))
    return compareThreeWay(b, *compare);
  if (Intrinsic::getBaseName(call.getIntrinsicID())
          .starts_with("llvm.vector.reduce."))
    return reduceLanes(b, call);

  SmallVector<Value *> in = inputs(call);
  if (auto *extremum = dyn_cast<MinMaxIntrinsic>(&call))
    return b.CreateSelect(b.CreateICmp(extremum->getPredicate(), in[0], in[1]),
                          in[0], in[1]);

  switch (call.getIntrinsicID()) {
  case Intrinsic::abs: {
    Value *negated = b.CreateNeg(in[0]);
    return b.CreateSelect(b.CreateIsNeg(in[0]), negated, in[0]);
  }
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(b, call);
  case Intrinsic::bswap:
    return reverseGroups(b, in[0], 8);
  case Intrinsic::bitreverse:
    return reverseGroups(b, in[0], 1);
  case Intrinsic::maximum:
    return floatExtremum(b, call, /*isMax=*/true, /*keepsNaN=*/true);
  case Intrinsic::minimum:
    return floatExtremum(b, call, /*isMax=*/false, /*keepsNaN=*/true);
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum:
    return floatExtremum(b, call, /*isMax=*/true, /*keepsNaN=*/false);
  case Intrinsic::minnum:
  case Intrinsic::minimumnum:
    return floatExtremum(b, call, /*isMax=*/false, /*keepsNaN=*/false);
  case Intrinsic::fabs:
    return b.CreateBitCast(magnitudeBits(b, in[0]), type);
  case Intrinsic::copysign: {
    Value *sign = b.CreateAnd(asBits(b, in[1]), signMask(in[1]));
    return b.CreateBitCast(b.CreateOr(magnitudeBits(b, in[0]), sign), type);
  }
  case Intrinsic::is_fpclass:
    return testClass(b, call);
  case Intrinsic::fmuladd:
    return b.CreateFAdd(b.CreateFMul(in[0], in[1]), in[2]);
  case Intrinsic::sincos: {
    Value *sine = b.CreateUnaryIntrinsic(Intrinsic::sin, in[0]);
    return makePair(b, type, sine,
                    b.CreateUnaryIntrinsic(Intrinsic::cos, in[0]));
  }
  default:
    return nullptr;
  }
}

void expandIntrinsics(Function &kernel) {
  expandEach(kernel, [](Builder &b, Instruction &inst) {
    auto *call = dyn_cast<IntrinsicInst>(&inst);
    return call ? expandIntrinsic(b, *call) : nullptr;
  });
}

} // namespace sweep::legalize
