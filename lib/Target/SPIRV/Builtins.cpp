//===- Builtins.cpp - Calls to OpenCL builtins ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace sweep::spirv {

/// Itanium mangling without substitutions, which the back end does not need.
static std::string mangle(Type *type) {
  if (type->isVectorTy())
    return "Dv" + std::to_string(laneCount(type)) + "_" +
           mangle(type->getScalarType());
  if (type->isFloatingPointTy())
    return type->isFloatTy() ? "f" : "d";
  switch (type->getScalarSizeInBits()) {
  case 8:
    return "c";
  case 16:
    return "s";
  case 32:
    return "i";
  default:
    return "l";
  }
}

CallInst *callBuiltin(Builder &b, StringRef name, Type *type,
                      ArrayRef<Value *> arguments) {
  std::string symbol = ("_Z" + Twine(name.size()) + name).str();
  SmallVector<Type *> parameters;
  for (Value *argument : arguments) {
    Type *parameter = argument->getType();
    parameters.push_back(parameter);
    if (parameter->isPointerTy()) {
      // An atomic points to what it returns or, failing that, stores.
      symbol += "PU3AS" + std::to_string(parameter->getPointerAddressSpace());
      parameter = type->isVoidTy() ? arguments.back()->getType() : type;
    }
    symbol += mangle(parameter);
  }
  FunctionCallee callee = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, FunctionType::get(type, parameters, /*isVarArg=*/false));
  cast<Function>(callee.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
  CallInst *call = b.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

bool isMathBuiltin(StringRef name, unsigned arity) {
  static constexpr StringLiteral unary[] = {
      "acos",  "acosh", "asin", "asinh", "atan",   "atanh", "cbrt",
      "ceil",  "cos",   "cosh", "erf",   "erfc",   "exp",   "exp10",
      "exp2",  "expm1", "fabs", "floor", "lgamma", "log",   "log10",
      "log1p", "log2",  "logb", "rint",  "round",  "rsqrt", "sin",
      "sinh",  "sqrt",  "tan",  "tanh",  "tgamma", "trunc"};
  static constexpr StringLiteral binary[] = {
      "atan2", "copysign", "fdim",      "fmax", "fmin",
      "fmod",  "hypot",    "nextafter", "pow",  "remainder"};
  return (arity == 1 && is_contained(unary, name)) ||
         (arity == 2 && is_contained(binary, name)) ||
         (arity == 3 && name == "fma");
}

bool isWorkItemBuiltin(const Function &function) {
  LLVMContext &context = function.getContext();
  Type *i32 = Type::getInt32Ty(context), *i64 = Type::getInt64Ty(context);
  auto is = [&](Type *result, ArrayRef<Type *> parameters,
                std::initializer_list<StringRef> names) {
    return is_contained(names, function.getName()) &&
           function.getFunctionType() ==
               FunctionType::get(result, parameters, /*isVarArg=*/false);
  };
  return is(i64, {i32},
            {"_Z12get_local_idj", "_Z12get_group_idj", "_Z13get_global_idj",
             "_Z14get_local_sizej", "_Z14get_num_groupsj"}) ||
         is(i32, {},
            {"_Z16get_sub_group_id", "_Z22get_sub_group_local_id",
             "_Z18get_sub_group_size", "_Z18get_num_sub_groups"}) ||
         is(Type::getVoidTy(context), {i32}, {"_Z7barrierj"}) ||
         is(i32, {i32, i32},
            {"_Z17sub_group_shuffleij", "_Z21sub_group_shuffle_xorij"});
}

} // namespace sweep::spirv
