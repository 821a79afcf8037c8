//===- PrepareModule.cpp - Kernel ABI and external functions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace sweep::spirv {

static bool isBuffer(Type *type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == Global;
}

static Error checkParameters(Function &kernel) {
  for (Argument &parameter : kernel.args()) {
    Type *type = parameter.getType();
    if (isBuffer(type) || type->isFloatTy() || type->isDoubleTy() ||
        (type->isIntegerTy() && isLegalWidth(type->getIntegerBitWidth())))
      continue;
    return unsupported("a parameter of type " + spell(type) + ", in kernel '" +
                       kernel.getName() + "'");
  }
  return Error::success();
}

/// Parameter attributes are dropped: they describe the sum, not the handle.
static void addBufferOffsets(Function &old) {
  Builder b(old);
  SmallVector<Type *> types;
  for (Type *type : old.getFunctionType()->params()) {
    types.push_back(type);
    if (isBuffer(type))
      types.push_back(b.getInt64Ty());
  }
  Function *kernel = Function::Create(
      FunctionType::get(b.getVoidTy(), types, /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, "", old.getParent());
  kernel->takeName(&old);
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  kernel->copyMetadata(&old, 0);
  kernel->splice(kernel->end(), &old);

  b.SetInsertPointPastAllocas(kernel);
  Argument *next = kernel->arg_begin();
  for (Argument &parameter : old.args()) {
    Value *value = next++;
    value->takeName(&parameter);
    if (isBuffer(parameter.getType()))
      value = b.CreatePtrAdd(value, next++);
    parameter.replaceAllUsesWith(value);
  }
  old.eraseFromParent();
}

/// The OpenCL name of a libm function, or nothing.
static StringRef mathBuiltinFor(Function &function) {
  FunctionType *signature = function.getFunctionType();
  Type *type = signature->getReturnType();
  StringRef name = function.getName();
  bool named = type->isFloatTy() ? name.consume_back("f") : type->isDoubleTy();
  bool uniform = all_of(signature->params(),
                        [&](Type *parameter) { return parameter == type; });
  return named && uniform && isMathBuiltin(name, function.arg_size()) ? name
                                                                      : "";
}

/// Done before optimisation, which may then treat math calls as pure.
static Error resolveCall(CallBase &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || !isa<CallInst>(call) ||
      callee->getCallingConv() == CallingConv::SPIR_KERNEL)
    return unsupported(call);
  if (callee->isIntrinsic() || !callee->isDeclaration())
    return Error::success();
  if (isWorkItemBuiltin(*callee)) {
    // A mismatch is undefined behaviour, and would erase the kernel.
    call.setCallingConv(callee->getCallingConv());
    if (!callee->doesNotAccessMemory())
      callee->setConvergent();
    return Error::success();
  }

  StringRef name = mathBuiltinFor(*callee);
  if (name.empty())
    return unsupported(call);
  Builder b(&call);
  CallInst *builtin = callBuiltin(b, name, call.getType(), inputs(call));
  Function *declaration = builtin->getCalledFunction();
  declaration->setDoesNotAccessMemory();
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->setSpeculatable();
  call.replaceAllUsesWith(builtin);
  call.eraseFromParent();
  return Error::success();
}

/// PoCL gives each workgroup its own copy of a variable only if it is named as
/// clang would name it. Any other is silently shared among them.
static void nameWorkgroupVariables(Function &kernel) {
  for (GlobalVariable &global : kernel.getParent()->globals()) {
    if (global.getAddressSpace() != Workgroup)
      continue;
    SmallVector<User *> users(global.users());
    while (!users.empty()) {
      User *user = users.pop_back_val();
      auto *inst = dyn_cast<Instruction>(user);
      if (!inst)
        append_range(users, user->users());
      else if (inst->getFunction() == &kernel &&
               !global.getName().starts_with((kernel.getName() + ".").str()))
        global.setName(kernel.getName() + ".shared");
    }
  }
}

Error prepareModule(Module &module) {
  SmallVector<Function *> kernels;
  for (Function &function : module)
    if (!function.isDeclaration() &&
        function.getCallingConv() == CallingConv::SPIR_KERNEL)
      kernels.push_back(&function);
  if (kernels.empty())
    return unsupported("a module without kernels");

  for (Function &function : module)
    for (Instruction &inst : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<CallBase>(&inst))
        if (Error error = resolveCall(*call))
          return error;

  for (Function *kernel : kernels) {
    if (Error error = checkParameters(*kernel))
      return error;
    if (!kernel->use_empty())
      return unsupported("taking the address of kernel '" + kernel->getName() +
                         "'");
    nameWorkgroupVariables(*kernel);
    addBufferOffsets(*kernel);
  }
  return Error::success();
}

} // namespace sweep::spirv
