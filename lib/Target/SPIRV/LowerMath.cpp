//===- LowerMath.cpp - Math intrinsics as OpenCL builtins -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Steps.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::spirv {

static Value *countBits(Builder &b, IntrinsicInst &call, StringRef builtin) {
  Value *x = call.getArgOperand(0);
  if (!x->getType()->isIntOrIntVectorTy(1))
    return callBuiltin(b, builtin, x->getType(), x);
  return call.getIntrinsicID() == Intrinsic::ctpop ? x : b.CreateNot(x);
}

/// OpenCL's exponent is an i32 per lane.
static Value *withExponent(Builder &b, IntrinsicInst &call, StringRef builtin) {
  Value *exponent = call.getArgOperand(1);
  if (exponent->getType()->getScalarSizeInBits() > 32)
    return nullptr;
  exponent =
      b.CreateSExt(exponent, exponent->getType()->getWithNewBitWidth(32));
  return callBuiltin(
      b, builtin, call.getType(),
      {call.getArgOperand(0), broadcast(b, exponent, call.getType())});
}

/// PoCL's vector forms return garbage for a small lane beside a large one.
static Value *trigonometric(Builder &b, IntrinsicInst &call,
                            StringRef builtin) {
  Value *x = call.getArgOperand(0);
  Type *type = x->getType();
  if (!type->isVectorTy())
    return callBuiltin(b, builtin, type, x);
  Value *result = PoisonValue::get(type);
  for (unsigned i = 0; i < laneCount(type); ++i) {
    Value *lane = callBuiltin(b, builtin, type->getScalarType(),
                              b.CreateExtractElement(x, i));
    result = b.CreateInsertElement(result, lane, i);
  }
  return result;
}

static Value *lowerIntrinsic(Builder &b, IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::ctpop:
    return countBits(b, call, "popcount");
  case Intrinsic::ctlz:
    return countBits(b, call, "clz");
  case Intrinsic::cttz:
    return countBits(b, call, "ctz");
  case Intrinsic::powi:
    return withExponent(b, call, "pown");
  case Intrinsic::ldexp:
    return withExponent(b, call, "ldexp");
  case Intrinsic::sin:
    return trigonometric(b, call, "sin");
  case Intrinsic::cos:
    return trigonometric(b, call, "cos");
  case Intrinsic::tan:
    return trigonometric(b, call, "tan");
  case Intrinsic::roundeven:
  case Intrinsic::nearbyint:
    return callBuiltin(b, "rint", call.getType(), inputs(call));
  default:
    StringRef name = Intrinsic::getBaseName(call.getIntrinsicID());
    name.consume_front("llvm.");
    if (!isMathBuiltin(name, call.arg_size()))
      return nullptr;
    return callBuiltin(b, name, call.getType(), inputs(call));
  }
}

void lowerMath(Function &kernel) {
  expandEach(kernel, [](Builder &b, Instruction &inst) {
    auto *call = dyn_cast<IntrinsicInst>(&inst);
    return call ? lowerIntrinsic(b, *call) : nullptr;
  });
}

} // namespace sweep::spirv
