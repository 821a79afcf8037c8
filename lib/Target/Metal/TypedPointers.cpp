//===- TypedPointers.cpp - Pointees, and AIR as text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every pointer points to bytes, except a global, and a bitcast that stands
// directly before its one access.
//
//===----------------------------------------------------------------------===//

#include "Air.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace sweep;

/// Null if `user` takes any pointer. Only atomics are called with one.
static Type *getAccessedType(const User *user) {
  if (isa<LoadInst, StoreInst>(user))
    return getLoadStoreType(user);
  return isa<CallInst>(user) ? Type::getInt32Ty(user->getContext()) : nullptr;
}

static Type *withPointee(Type *type, Type *pointee) {
  return type->isPointerTy()
             ? TypedPointerType::get(pointee, type->getPointerAddressSpace())
             : type;
}

Type *air::getTypedType(const Value *value) {
  Type *pointee = Type::getInt8Ty(value->getContext());
  if (auto *function = dyn_cast<Function>(value)) {
    if (function->isDeclaration())
      pointee = Type::getInt32Ty(value->getContext());
    auto parameters =
        map_to_vector(function->getFunctionType()->params(),
                      [&](Type *type) { return withPointee(type, pointee); });
    pointee = FunctionType::get(function->getReturnType(), parameters, false);
  } else if (auto *global = dyn_cast<GlobalVariable>(value)) {
    pointee = global->getValueType();
  } else if (auto *cast = dyn_cast<BitCastInst>(value);
             cast && cast->getType()->isPointerTy() &&
             !isa<GlobalVariable>(cast->getOperand(0))) {
    pointee = getAccessedType(cast->user_back());
  }
  return withPointee(value->getType(), pointee);
}

void air::castPointers(Module &module) {
  for (Function &kernel : module.getFunctionDefs()) {
    BasicBlock::iterator entry = kernel.front().begin();
    DenseMap<Value *, Value *> bytesOf;
    for (Instruction *inst :
         to_vector(make_pointer_range(instructions(kernel))))
      for (Use &use : inst->operands()) {
        if (!use->getType()->isPointerTy() || isa<Function>(use))
          continue;
        if (isa<GlobalVariable>(use)) {
          Value *&bytes = bytesOf[use];
          if (!bytes)
            bytes = new BitCastInst(use, use->getType(), "", entry);
          use.set(bytes);
        }
        if (Type *accessed = getAccessedType(inst);
            accessed && !accessed->isIntegerTy(8))
          use.set(
              new BitCastInst(use, use->getType(), "", inst->getIterator()));
      }
  }
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

static void printType(Type *type, raw_ostream &os) {
  if (auto *pointer = dyn_cast<TypedPointerType>(type)) {
    printType(pointer->getElementType(), os);
    if (unsigned space = pointer->getAddressSpace())
      os << " addrspace(" << space << ')';
    os << '*';
  } else if (auto *function = dyn_cast<FunctionType>(type)) {
    os << *function->getReturnType() << " (";
    interleaveComma(function->params(), os,
                    [&](Type *own) { printType(own, os); });
    os << ')';
  } else {
    os << *type;
  }
}

/// The AIR type for each `ptr` in the module's text, in order.
static SmallVector<Type *> listPointerTypes(const Module &module) {
  SmallVector<Type *> types;
  for (const Function &function : module) {
    Type *signature =
        cast<TypedPointerType>(air::getTypedType(&function))->getElementType();
    append_range(types, cast<FunctionType>(signature)->params());
    for (const Instruction &inst : instructions(function)) {
      for (const Value *operand : inst.operands())
        if (!isa<PHINode>(inst) && !isa<Function>(operand))
          types.push_back(air::getTypedType(operand));
      if (isa<PHINode, CastInst>(inst))
        types.push_back(air::getTypedType(&inst));
    }
  }
  for (const Function &kernel : module.getFunctionDefs())
    types.push_back(air::getTypedType(&kernel));
  erase_if(types, [](Type *type) { return !isa<TypedPointerType>(type); });
  return types;
}

std::string air::print(Module &module) {
  describeKernels(module);
  castPointers(module);
  std::string opaque, text;
  raw_string_ostream(opaque) << module;
  raw_string_ostream os(text);
  StringRef rest = opaque;
  for (Type *type : listPointerTypes(module)) {
    size_t at = rest.find("ptr ");
    while (!StringRef(" ({").contains(rest[at - 1]))
      at = rest.find("ptr ", at + 1);
    os << rest.take_front(at);
    printType(type, os);
    rest = rest.drop_front(at + StringRef("ptr").size());
    if (rest.starts_with(" addrspace("))
      rest = rest.split(')').second;
  }
  os << rest;
  return text;
}
