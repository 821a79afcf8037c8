//===- Retarget.cpp - A GPU's kernel as host code -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workgroup.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace sweep::simulator;

Value *sweep::simulator::callStandIn(IRBuilder<> &b, StringRef name, Type *type,
                                     ArrayRef<Value *> arguments) {
  Module *module = b.GetInsertBlock()->getModule();
  auto types = map_to_vector(arguments, [](Value *v) { return v->getType(); });
  return b.CreateCall(
      module->getOrInsertFunction((kStandInPrefix + name).str(),
                                  FunctionType::get(type, types, false)),
      arguments);
}

static void placeWorkgroupMemory(Function &kernel, const Machine &machine) {
  Module &module = *kernel.getParent();
  uint64_t used = 0;
  for (auto [number, global] : enumerate(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.getAddressSpace() != 3 || global.use_empty())
      continue;
    convertUsersOfConstantsToInstructions(&global);
    uint64_t bytes =
        module.getDataLayout().getTypeAllocSize(global.getValueType());
    IRBuilder<> b(&kernel.front(), kernel.front().begin());
    global.replaceAllUsesWith(
        callStandIn(b, "workgroup_memory", b.getPtrTy(3),
                    {b.getInt32(number), b.getInt64(bytes)}));
    used = alignTo(used, global.getAlign().valueOrOne()) + bytes;
  }
  if (used > machine.workgroupBytes)
    refuse(kernel.getName() + " needs " + Twine(used) +
           " bytes of workgroup memory");
}

/// AIR's arithmetic, as LLVM's. Null for any other call.
static Value *emitAirArithmetic(IRBuilder<> &b, CallInst &call) {
  SmallVector<StringRef> words;
  call.getCalledFunction()->getName().split(words, '.');
  if (words[0] != "air")
    return nullptr;
  SmallVector<Value *> operands(call.args());
  Type *type = call.getType();
  if (words[1] == "convert")
    return b.CreateCast(CastInst::getCastOpcode(operands[0], words[4] == "s",
                                                type, words[2] == "s"),
                        operands[0], type);
  if (words[1] == "fmod")
    return b.CreateFRem(operands[0], operands[1]);
  if (is_contained({"acosh", "asinh", "atanh"}, words[1]))
    return b.CreateCall(call.getModule()->getOrInsertFunction(
                            (words[1] + "f").str(), type, type),
                        operands);
  StringRef name = words[1] == "clz"        ? "ctlz"
                   : words[1] == "ctz"      ? "cttz"
                   : words[1] == "popcount" ? "ctpop"
                                            : words[1];
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID(("llvm." + name).str());
  return id ? b.CreateIntrinsic(type, id, operands) : nullptr;
}

/// The optimiser gives `readlane` other types, and its stand-in takes a word.
static Value *emitWordReadLane(IRBuilder<> &b, CallInst &call) {
  Type *type = call.getType();
  if (call.getIntrinsicID() != Intrinsic::amdgcn_readlane ||
      type->isIntegerTy(32) || type->getPrimitiveSizeInBits() > 32)
    return nullptr;
  Type *bits = b.getIntNTy(type->getPrimitiveSizeInBits());
  Value *word =
      b.CreateZExt(b.CreateBitCast(call.getOperand(0), bits), b.getInt32Ty());
  word = b.CreateIntrinsic(b.getInt32Ty(), Intrinsic::amdgcn_readlane,
                           {word, call.getOperand(1)});
  return b.CreateBitCast(b.CreateTrunc(word, bits), type);
}

static void replaceIntrinsics(Module &module) {
  for (Function &function : module)
    for (Instruction &inst : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallInst>(&inst);
      if (!call)
        continue;
      if (!call->getCalledFunction())
        refuse("no stand-in for " +
               cast<InlineAsm>(call->getCalledOperand())->getAsmString());
      call->setAttributes({});
      call->setCallingConv(CallingConv::C);
      IRBuilder<> b(call);
      Value *result = emitAirArithmetic(b, *call);
      if (!result)
        result = emitWordReadLane(b, *call);
      if (result) {
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
      }
    }
  for (Function &function : module) {
    StringRef name = function.getName();
    if ((function.isTargetIntrinsic() && !name.starts_with("llvm.x86.")) ||
        name.starts_with("air.") || name == "sched_yield")
      function.setName(kStandInPrefix + function.getName());
    if (!function.isIntrinsic())
      function.setAttributes({});
    function.setCallingConv(CallingConv::C);
  }
}

/// What Metal passes for an argument, as its metadata says.
static Value *getAirArgument(IRBuilder<> &b, const MDNode &description,
                             function_ref<Value *(uint64_t)> getSlot) {
  StringRef kind = cast<MDString>(description.getOperand(1))->getString();
  if (kind == "air.thread_position_in_threadgroup")
    return callStandIn(b, "thread", b.getInt32Ty());
  if (kind == "air.threadgroup_position_in_grid")
    return callStandIn(b, "group", b.getInt32Ty());
  if (kind != "air.buffer" ||
      !description.getOperand(2).equalsStr("air.location_index"))
    refuse("no stand-in for " + kind);
  return getSlot(
      mdconst::extract<ConstantInt>(description.getOperand(3))->getZExtValue());
}

/// Gives the number of words that the entry reads.
static size_t defineEntry(Function &kernel) {
  Module &module = *kernel.getParent();
  IRBuilder<> b(module.getContext());
  auto *entry = cast<Function>(
      module.getOrInsertFunction(kEntryName, b.getVoidTy(), b.getPtrTy())
          .getCallee());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", entry));
  NamedMDNode *air = module.getNamedMetadata("air.kernel");
  size_t words = 0;
  SmallVector<Value *> arguments;
  if (module.getTargetTriple().isX86())
    arguments = {entry->getArg(0), callStandIn(b, "group", b.getInt32Ty())};
  for (Argument &argument : drop_begin(kernel.args(), arguments.size())) {
    auto getWord = [&](uint64_t position) {
      words = std::max(words, position + 1);
      Value *word = b.CreateLoad(
          b.getInt64Ty(),
          b.CreateConstGEP1_64(b.getInt64Ty(), entry->getArg(0), position));
      return b.CreateBitOrPointerCast(word, argument.getType());
    };
    unsigned position = argument.getArgNo();
    arguments.push_back(
        air ? getAirArgument(
                  b,
                  *cast<MDNode>(cast<MDNode>(air->getOperand(0)->getOperand(2))
                                    ->getOperand(position)),
                  getWord)
            : getWord(position));
  }
  b.CreateCall(&kernel, arguments);
  b.CreateRetVoid();
  return words;
}

Signature sweep::simulator::retarget(Function &kernel, const Machine &machine) {
  Module &module = *kernel.getParent();
  uint32_t groupSize = 0;
  for (StringRef name : {"nvvm.maxntid", "amdgpu-flat-work-group-size"})
    kernel.getFnAttribute(name)
        .getValueAsString()
        .split(',')
        .first.getAsInteger(10, groupSize);
  for (Function &other : module)
    if (&other != &kernel && other.hasExternalLinkage())
      other.deleteBody();

  placeWorkgroupMemory(kernel, machine);
  instrument(module);
  replaceIntrinsics(module);
  return {defineEntry(kernel), groupSize};
}
