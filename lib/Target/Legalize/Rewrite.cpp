//===- Rewrite.cpp - Shared parts of the legalisation steps ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::legalize {

unsigned laneCount(Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Type *bitsType(Type *type) {
  return type->getWithNewType(
      IntegerType::get(type->getContext(), type->getScalarSizeInBits()));
}

Value *asBits(Builder &b, Value *value) {
  return b.CreateBitCast(value, bitsType(value->getType()));
}

Value *broadcast(Builder &b, Value *value, Type *shape) {
  if (!shape->isVectorTy() || value->getType()->isVectorTy())
    return value;
  return b.CreateVectorSplat(laneCount(shape), value);
}

SmallVector<Value *> inputs(Instruction &inst) {
  auto *call = dyn_cast<CallBase>(&inst);
  return SmallVector<Value *>(call ? call->args() : inst.operands());
}

bool involves(Instruction &inst, function_ref<bool(Type *)> matches) {
  return matches(inst.getType()) || any_of(inputs(inst), [&](Value *input) {
           return matches(input->getType());
         });
}

Value *recreate(Builder &b, Instruction &inst, Type *type,
                ArrayRef<Value *> operands) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&inst))
    return b.CreateIntrinsic(type, intrinsic->getIntrinsicID(), operands);
  Instruction *copy = inst.clone();
  copy->mutateType(type);
  copy->dropPoisonGeneratingAnnotations();
  for (auto [index, operand] : enumerate(operands))
    copy->setOperand(index, operand);
  return b.Insert(copy);
}

static Value *partAddress(Builder &b, Instruction &whole, uint64_t offset) {
  Value *base = getLoadStorePointerOperand(&whole);
  return offset ? b.CreatePtrAdd(base, b.getInt64(offset)) : base;
}

Value *loadPart(Builder &b, LoadInst &whole, Type *type, uint64_t offset) {
  LoadInst *load = b.CreateAlignedLoad(
      type, partAddress(b, whole, offset),
      commonAlignment(whole.getAlign(), offset), whole.isVolatile());
  load->copyMetadata(whole, LLVMContext::MD_nontemporal);
  return load;
}

Value *storePart(Builder &b, StoreInst &whole, Value *part, uint64_t offset) {
  StoreInst *store = b.CreateAlignedStore(
      part, partAddress(b, whole, offset),
      commonAlignment(whole.getAlign(), offset), whole.isVolatile());
  store->copyMetadata(whole, LLVMContext::MD_nontemporal);
  return store;
}

std::string spell(Type *type) {
  std::string text;
  raw_string_ostream(text) << *type;
  return text;
}

Error unsupported(const Twine &what) {
  return createStringError("the target does not support " + what);
}

Error unsupported(Instruction &inst) {
  std::string text;
  raw_string_ostream os(text);
  os << '\'';
  if (auto *call = dyn_cast<CallBase>(&inst); call && call->getCalledFunction())
    os << call->getCalledFunction()->getName();
  else if (auto *rmw = dyn_cast<AtomicRMWInst>(&inst))
    os << "atomicrmw " << AtomicRMWInst::getOperationName(rmw->getOperation());
  else
    os << (inst.isAtomic() ? "atomic " : "") << inst.getOpcodeName();
  os << "' of type (";
  interleaveComma(inputs(inst), os,
                  [&](Value *input) { os << *input->getType(); });
  os << ") -> " << *inst.getType() << ", in kernel '"
     << inst.getFunction()->getName() << '\'';
  return unsupported(text);
}

void expandEach(Function &kernel,
                function_ref<Value *(Builder &, Instruction &)> expand) {
  for (BasicBlock &block : kernel) {
    for (auto next = block.begin(); next != block.end();) {
      Instruction &inst = *next++;
      Instruction *before = inst.getPrevNode();
      Builder b(&inst);
      Value *replacement = expand(b, inst);
      if (!replacement)
        continue;
      inst.replaceAllUsesWith(replacement);
      inst.eraseFromParent();
      next = before ? std::next(before->getIterator()) : block.begin();
    }
  }
}

TypeRewriter::Parts TypeRewriter::partsOf(Value *value) {
  if (!isIllegal(value->getType()))
    return {value};
  if (auto *constant = dyn_cast<Constant>(value))
    return splitConstant(constant);
  return rewritten.at(value);
}

SmallVector<Type *> TypeRewriter::partTypes(Type *type) {
  if (!isIllegal(type))
    return {type};
  return map_to_vector(splitConstant(Constant::getNullValue(type)),
                       [](Value *part) { return part->getType(); });
}

TypeRewriter::Parts TypeRewriter::splitAccess(Instruction &access,
                                              ArrayRef<uint64_t> offsets) {
  auto *store = dyn_cast<StoreInst>(&access);
  Parts parts = store ? partsOf(store->getValueOperand()) : Parts();
  uint64_t offset = 0;
  for (auto [index, type] : enumerate(partTypes(getLoadStoreType(&access)))) {
    if (!offsets.empty())
      offset = offsets[index];
    if (store)
      storePart(b, *store, parts[index], offset);
    else
      parts.push_back(loadPart(b, cast<LoadInst>(access), type, offset));
    offset += access.getDataLayout().getTypeStoreSize(type);
  }
  return parts;
}

bool TypeRewriter::needsRewrite(Instruction &inst) const {
  return involves(inst, [&](Type *type) { return isIllegal(type); });
}

std::optional<TypeRewriter::Parts> TypeRewriter::dispatch(Instruction &inst) {
  // Neither can be done in parts or at another type.
  if (inst.isAtomic() || (isa<CallBase>(inst) && !isa<IntrinsicInst>(inst)))
    return std::nullopt;

  Parts parts;
  if (isa<PHINode>(inst)) {
    for (Type *type : partTypes(inst.getType()))
      parts.push_back(b.CreatePHI(type, inst.getNumOperands()));
    return parts;
  }
  auto *select = dyn_cast<SelectInst>(&inst);
  if (!select || select->getCondition()->getType()->isVectorTy())
    return rewrite(inst);
  Parts onTrue = partsOf(select->getTrueValue());
  Parts onFalse = partsOf(select->getFalseValue());
  for (auto [first, second] : zip_equal(onTrue, onFalse))
    parts.push_back(b.CreateSelect(select->getCondition(), first, second));
  return parts;
}

Error TypeRewriter::runOnce() {
  // In this order only a phi can use a value that is not yet rewritten.
  SmallVector<Instruction *> work;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
    for (Instruction &inst : *block)
      if (needsRewrite(inst))
        work.push_back(&inst);

  rewritten.clear();
  for (Instruction *inst : work) {
    b.SetInsertPoint(inst);
    std::optional<Parts> parts = dispatch(*inst);
    if (!parts)
      return unsupported(*inst);
    if (isIllegal(inst->getType()))
      rewritten[inst] = std::move(*parts);
    else if (!inst->use_empty())
      inst->replaceAllUsesWith(parts->front());
  }

  for (Instruction *inst : work) {
    auto *phi = dyn_cast<PHINode>(inst);
    if (!phi)
      continue;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      for (auto [part, incoming] : zip_equal(partsOf(phi), partsOf(value)))
        cast<PHINode>(part)->addIncoming(incoming, block);
  }
  for (Instruction *inst : work)
    inst->dropAllReferences();
  for (Instruction *inst : work)
    inst->eraseFromParent();
  return Error::success();
}

Error TypeRewriter::runUntilLegal() {
  while (any_of(instructions(kernel),
                [&](Instruction &inst) { return needsRewrite(inst); }))
    if (Error error = runOnce())
      return error;
  return Error::success();
}

} // namespace sweep::legalize
