//===- Legalize.cpp - What Apple's compiler takes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Legalize/Steps.h"
#include "Air.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace sweep::legalize;

constexpr Limits kLimits = {.maxLanes = 4, .hasHalf = true, .hasDouble = false};
constexpr StringLiteral kLayout =
    "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-"
    "f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-"
    "v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-"
    "n8:16:32";

/// Metal may compare a subnormal as zero, so this compares the bits.
static Value *compareExactly(Builder &b, Instruction &inst) {
  auto *compare = dyn_cast<FCmpInst>(&inst);
  if (!compare)
    return nullptr;
  Type *type = compare->getOperand(0)->getType();
  APInt infinity = APFloat::getInf(type->getScalarType()->getFltSemantics())
                       .bitcastToAPInt();
  Value *isUnordered = ConstantInt::getFalse(inst.getType());
  SmallVector<Value *, 2> keys;
  for (Value *operand : compare->operands()) {
    Value *bits = asBits(b, operand);
    Value *magnitude =
        b.CreateAnd(bits, APInt::getSignedMaxValue(infinity.getBitWidth()));
    Value *negated = b.CreateNeg(magnitude);
    keys.push_back(b.CreateSelect(b.CreateIsNeg(bits), negated, magnitude));
    isUnordered = b.CreateOr(
        b.CreateICmpUGT(magnitude, ConstantInt::get(bits->getType(), infinity)),
        isUnordered);
  }
  // A predicate has one bit for each outcome: equal, greater, less, unordered.
  constexpr CmpInst::Predicate kByOutcomes[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_SLT, CmpInst::ICMP_SLE, CmpInst::ICMP_NE};
  unsigned outcomes = compare->getOrderedPredicate();
  Value *holds =
      outcomes == CmpInst::FCMP_FALSE || outcomes == CmpInst::FCMP_ORD
          ? ConstantInt::getBool(inst.getType(), outcomes == CmpInst::FCMP_ORD)
          : b.CreateICmp(kByOutcomes[outcomes - 1], keys[0], keys[1]);
  return compare->getPredicate() == outcomes
             ? b.CreateAnd(holds, b.CreateNot(isUnordered))
             : b.CreateOr(holds, isUnordered);
}

/// Many narrow lanes move as words, so that splitting leaves the access whole.
static Value *accessWords(Builder &b, Instruction &inst) {
  if (!isa<LoadInst, StoreInst>(inst))
    return nullptr;
  Type *type = getLoadStoreType(&inst);
  unsigned lanes = laneCount(type), width = type->getScalarSizeInBits();
  if (lanes <= kLimits.maxLanes || !isPowerOf2_32(lanes) ||
      (width != 8 && width != 16))
    return nullptr;
  Type *words = FixedVectorType::get(b.getInt32Ty(), lanes * width / 32);
  if (auto *store = dyn_cast<StoreInst>(&inst))
    return storePart(b, *store,
                     b.CreateBitCast(store->getValueOperand(), words), 0);
  return b.CreateBitCast(loadPart(b, cast<LoadInst>(inst), words, 0), type);
}

namespace {
/// Each method returns a replacement, or null to keep the instruction.
class BuiltinCaller : public InstVisitor<BuiltinCaller, Value *> {
public:
  explicit BuiltinCaller(Builder &b) : b(b) {}

  Value *visitInstruction(Instruction &) { return nullptr; }
  Value *visitUnreachableInst(UnreachableInst &) { return b.CreateRetVoid(); }
  Value *visitFRem(BinaryOperator &op) { return callMath("fmod", op); }

  Value *visitCastInst(CastInst &cast) {
    Type *from = cast.getSrcTy()->getScalarType(),
         *to = cast.getDestTy()->getScalarType();
    if (!isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(cast))
      return nullptr;
    auto describe = [&](Type *type) {
      return (type->isFloatingPointTy()           ? ".f"
              : isa<SIToFPInst, FPToSIInst>(cast) ? ".s"
                                                  : ".u") +
             getSuffix(type);
    };
    return byLane(cast, [&](ArrayRef<Value *> lane) {
      return call("convert" + describe(to) + describe(from), to, lane);
    });
  }

  Value *visitAtomicRMWInst(AtomicRMWInst &rmw) {
    constexpr int kRelaxed = 0, kDeviceScope = 2;
    if (rmw.getOperation() != AtomicRMWInst::Or ||
        rmw.getOrdering() != AtomicOrdering::Monotonic ||
        !rmw.getType()->isIntegerTy(32))
      return nullptr;
    return call("atomic.global.or.u.i32", rmw.getType(),
                {rmw.getPointerOperand(), rmw.getValOperand(),
                 b.getInt32(kRelaxed), b.getInt32(kDeviceScope), b.getTrue()});
  }

  Value *visitCallInst(CallInst &inst) {
    Intrinsic::ID id = inst.getIntrinsicID();
    if (id == Intrinsic::ctpop || id == Intrinsic::ctlz ||
        id == Intrinsic::cttz)
      return countBits(inst, id == Intrinsic::ctpop  ? "popcount"
                             : id == Intrinsic::ctlz ? "clz"
                                                     : "ctz");
    if (id == Intrinsic::roundeven || id == Intrinsic::nearbyint)
      return callMath("rint", inst);
    // LLVM has no intrinsic for a few, which come by libm's name for float.
    StringRef name =
        id ? Intrinsic::getBaseName(id) : inst.getCalledFunction()->getName();
    constexpr StringLiteral kMath[] = {
        "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh",
        "ceil",  "cos",   "cosh", "exp",   "exp10", "exp2",  "floor",
        "fma",   "ldexp", "log",  "log10", "log2",  "pow",   "rint",
        "round", "sin",   "sinh", "sqrt",  "tan",   "tanh",  "trunc"};
    bool isMath = (name.consume_front("llvm.") || name.consume_back("f")) &&
                  is_contained(kMath, name);
    return isMath ? callMath(name, inst) : nullptr;
  }

private:
  static std::string getSuffix(Type *type) {
    return (type->isIntegerTy() ? ".i" : ".f") +
           std::to_string(type->getScalarSizeInBits());
  }

  Value *call(const Twine &name, Type *result, ArrayRef<Value *> operands) {
    auto types = map_to_vector(
        operands, [](Value *operand) { return operand->getType(); });
    Module *module = b.GetInsertBlock()->getModule();
    return b.CreateCall(
        module->getOrInsertFunction(("air." + name).str(),
                                    FunctionType::get(result, types, false)),
        operands);
  }

  Value *byLane(Instruction &inst,
                function_ref<Value *(ArrayRef<Value *>)> compute) {
    if (!inst.getType()->isVectorTy())
      return compute(inputs(inst));
    Value *result = PoisonValue::get(inst.getType());
    for (unsigned lane : seq(laneCount(inst.getType()))) {
      SmallVector<Value *> operands = inputs(inst);
      for (Value *&operand : operands)
        if (operand->getType()->isVectorTy())
          operand = b.CreateExtractElement(operand, lane);
      result = b.CreateInsertElement(result, compute(operands), lane);
    }
    return result;
  }

  Value *countBits(CallInst &inst, StringRef name) {
    Type *type = inst.getType()->getScalarType();
    if (type->isIntegerTy(1))
      return name == "popcount" ? inst.getOperand(0)
                                : b.CreateNot(inst.getOperand(0));
    return byLane(inst, [&](ArrayRef<Value *> lane) {
      return call(name + getSuffix(type), type, lane);
    });
  }

  /// Half goes through float, which is more accurate, except for an fma.
  Value *callMath(StringRef name, Instruction &inst) {
    Type *own = inst.getType()->getScalarType();
    Type *type = own->isHalfTy() && name != "fma" ? b.getFloatTy() : own;
    return byLane(inst, [&](ArrayRef<Value *> lane) {
      auto operands = map_to_vector(lane, [&](Value *x) {
        return x->getType() == own ? b.CreateFPExt(x, type) : x;
      });
      return b.CreateFPTrunc(call(name + getSuffix(type), type, operands), own);
    });
  }

  Builder &b;
};
} // namespace

/// Without `convergent`, the driver would duplicate barriers.
static void setAttributes(Module &module) {
  for (Function &function : module) {
    StringRef name = function.getName();
    function.setDoesNotThrow();
    if (function.isDeclaration() && !name.starts_with("air.wg.") &&
        !name.starts_with("air.simd_"))
      continue;
    function.setConvergent();
    for (User *user : function.users())
      cast<CallInst>(user)->setConvergent();
  }
}

static Error legalizeKernel(Function &kernel) {
  expandIntrinsics(kernel);
  expandEach(kernel, compareExactly);
  expandEach(kernel, accessWords);
  if (Error error = legalizeTypes(kernel, kLimits))
    return error;
  dropHints(kernel);
  return Error::success();
}

/// LLVM 14 does not read `splat (...)`.
static void expandSplats(Function &kernel) {
  BasicBlock::iterator entry = kernel.front().begin();
  DenseMap<Value *, Value *> expanded;
  for (Instruction *inst : to_vector(make_pointer_range(instructions(kernel))))
    for (Use &use : inst->operands()) {
      auto *constant = dyn_cast<Constant>(use);
      if (!constant || !use->getType()->isVectorTy() ||
          isa<UndefValue, ConstantAggregateZero>(use) ||
          !constant->getSplatValue())
        continue;
      Value *&vector = expanded[constant];
      if (!vector) {
        Value *none = UndefValue::get(use->getType());
        Value *first = InsertElementInst::Create(
            none, constant->getSplatValue(),
            ConstantInt::get(Type::getInt32Ty(kernel.getContext()), 0), "",
            entry);
        vector = new ShuffleVectorInst(
            first, none,
            SmallVector<int>(
                cast<FixedVectorType>(use->getType())->getNumElements(), 0),
            "", entry);
      }
      use.set(vector);
    }
}

/// Removes what only LLVM 22 understands, and what the driver crashes on.
static Error finishKernel(Function &kernel) {
  expandEach(kernel, [](Builder &b, Instruction &inst) {
    return BuiltinCaller(b).visit(inst);
  });
  expandSplats(kernel);
  dropHints(kernel);
  kernel.setCallingConv(CallingConv::C);
  for (Instruction &inst : instructions(kernel)) {
    auto *call = dyn_cast<CallInst>(&inst);
    if (isa<AllocaInst>(inst) ||
        (call && !call->getCalledFunction()->getName().starts_with("air.")))
      return unsupported(inst);
    if (call)
      call->setTailCallKind(CallInst::TCK_None);
    inst.dropUnknownNonDebugMetadata();
    inst.setName("");
    inst.getParent()->setName("");
    for (Use &use : inst.operands())
      if (isa<UndefValue>(use) && use->getType()->isPointerTy())
        use.set(Constant::getNullValue(use->getType()));
  }
  return Error::success();
}

Error sweep::air::legalize(Module &module) {
  module.setTargetTriple(Triple(
      "air64_v" + Twine(kAir.major) + Twine(kAir.minor) + "-apple-macosx" +
      Twine(kMacOS.major) + "." + Twine(kMacOS.minor) + ".0"));
  module.setDataLayout(kLayout);
  setAttributes(module);
  if (Error error = optimize(module))
    return error;
  for (Function &function : module.getFunctionDefs())
    if (Error error = legalizeKernel(function))
      return error;
  simplify(module);
  normalize(module);
  for (Function &function : module.getFunctionDefs())
    if (Error error = finishKernel(function))
      return error;
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  for (GlobalValue &global : module.global_values())
    global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  setAttributes(module);
  if (Error error = verify(module, "after legalisation"))
    return error;
  return checkLegal(module, kLimits);
}
