//===- Divider.cpp - Emits division by one invariant ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Divider.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sweep;
using namespace sweep::llvm_passes;

static const Triple &getTriple(Word word) {
  return word.b->GetInsertBlock()->getModule()->getTargetTriple();
}

static Word widen(Word x) {
  return {x.b, x.b->CreateZExt(x.value, x.b->getIntNTy(2 * x.getBits()))};
}
static Word narrow(Word x) {
  return {x.b, x.b->CreateTrunc(x.value, x.b->getIntNTy(x.getBits() / 2))};
}
static Word getHigh(Word x) { return x >> x.like(x.getBits() / 2); }
static Word getLow(Word x) {
  return {x.b,
          x.b->CreateAnd(x.value, maskTrailingOnes<uint64_t>(x.getBits() / 2))};
}
static Word toHigh(Word x) { return x << x.like(x.getBits() / 2); }
static Word countLeadingZeros(Word x) {
  return {x.b, x.b->CreateBinaryIntrinsic(Intrinsic::ctlz, x.value,
                                          x.b->getFalse())};
}

static Word multiplyHigh(Word x, Word y) {
  const Triple &triple = getTriple(x);
  if (x.getBits() < 64 ||
      (triple.isArch64Bit() && !triple.isSPIROrSPIRV() && !triple.isWasm())) {
    Word wide = widen(x);
    return narrow(getHigh(wide * widen(y)));
  }
  Word x0 = getLow(x), x1 = getHigh(x), y0 = getLow(y), y1 = getHigh(y);
  Word carry = getHigh(x0 * y0), first = x1 * y0 + carry;
  Word second = x0 * y1;
  second = second + getLow(first);
  Word high = x1 * y1;
  high = high + getHigh(first);
  return high + getHigh(second);
}

/// Long division in two digits of half the width, as in Knuth's algorithm D.
static Word divideByDigits(Word x, Word divisor) {
  IRBuilder<> &b = *x.b;
  Word zeros = countLeadingZeros(divisor);
  divisor = divisor << zeros;
  Word rest = x << zeros, top = getHigh(divisor), bottom = getLow(divisor),
       quotient = x.like(0);
  for (int digit = 0; digit < 2; ++digit) {
    // The guess is at most two too large.
    Word guess = {&b, b.CreateUDiv(rest.value, top.value)};
    Word taken = guess * bottom, left = toHigh(rest - guess * top);
    Value *byTwo = b.CreateICmpUGT((taken - left).value, divisor.value);
    Value *excess = b.CreateSelect(byTwo, x.like(2).value, x.like(1).value);
    guess = guess -
            Word{&b, b.CreateSelect(b.CreateICmpUGT(taken.value, left.value),
                                    excess, x.like(0).value)};
    Word product = guess * divisor;
    rest = toHigh(rest) - product;
    quotient = toHigh(quotient) + guess;
  }
  return quotient;
}

/// A 128-bit `udiv` would call a library that a kernel may not have, and a GPU
/// divides slowly enough at the operands' own width.
static Word divideScaled(Word x, Word divisor) {
  IRBuilder<> &b = *x.b;
  const Triple &triple = getTriple(x);
  if (x.getBits() < 64 && triple.isArch64Bit() && !triple.isGPU() &&
      !triple.isSPIROrSPIRV()) {
    Word scaled = toHigh(widen(x));
    return narrow({&b, b.CreateUDiv(scaled.value, widen(divisor).value)});
  }
  if (triple.getArch() != Triple::x86_64 || x.getBits() < 64)
    return divideByDigits(x, divisor);
  Type *word = b.getInt64Ty();
  auto *divide = InlineAsm::get(
      FunctionType::get(StructType::get(word, word), {word, word, word}, false),
      "divq $4", "={ax},={dx},0,1,r,~{flags}", /*hasSideEffects=*/false);
  CallInst *both =
      b.CreateCall(divide, {b.getInt64(0), x.value, divisor.value});
  both->setDoesNotAccessMemory();
  both->setDoesNotThrow();
  both->addFnAttr(Attribute::WillReturn);
  return {&b, b.CreateExtractValue(both, 0)};
}

/// All ones if `x` is negative.
static Value *getSign(IRBuilder<> &b, Value *x) {
  return b.CreateAShr(x, x->getType()->getIntegerBitWidth() - 1);
}
static Value *applySign(IRBuilder<> &b, Value *x, Value *sign) {
  return b.CreateSub(b.CreateXor(x, sign), sign);
}

Divider::Divider(Instruction *before, Value *divisor, Kind kind) : kind(kind) {
  IRBuilder<> b(before);
  divisor = b.CreateFreeze(b.CreateTrunc(divisor, b.getIntNTy(kind.bits)));
  if (kind.isSigned) {
    divisorSign = getSign(b, divisor);
    divisor = applySign(b, divisor, divisorSign);
  }
  Word positive = {&b, b.CreateBinaryIntrinsic(Intrinsic::umax, divisor,
                                               b.getIntN(kind.bits, 1))};
  auto bitWidth = [](Word x) {
    return x.like(x.getBits()) - countLeadingZeros(x);
  };
  auto inverse = Inverse<Word>::of(positive, bitWidth, divideScaled);
  multiplier = inverse.multiplier.value;
  shift = inverse.shift.value;
}

Value *Divider::emitQuotient(IRBuilder<> &b, Value *numerator) const {
  Word n = {&b, b.CreateTrunc(numerator, b.getIntNTy(kind.bits))};
  Value *sign = kind.isSigned ? getSign(b, n.value) : nullptr;
  if (sign)
    n.value = applySign(b, n.value, sign);

  Inverse<Word> inverse = {{&b, multiplier}, {&b, shift}};
  Word high = multiplyHigh(n, inverse.multiplier);
  Value *quotient =
      (kind.isSigned || kind.isSmall ? inverse.divideSmall(n, high)
                                     : inverse.divide(n, high))
          .value;
  if (sign)
    quotient = applySign(b, quotient, b.CreateXor(sign, divisorSign));
  return b.CreateIntCast(quotient, numerator->getType(), kind.isSigned);
}
