//===- SplitVectors.cpp - Vectors of sizes that OpenCL has ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector is cut into the longest legal pieces, in order. One of pointers or
// of wide integers is cut into scalars.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

bool needsScalars(Type *type) {
  return type->isVectorTy() &&
         (type->isPtrOrPtrVectorTy() || type->getScalarSizeInBits() > 64);
}

SmallVector<Type *> pieceTypes(Type *vector, Limits limits) {
  SmallVector<Type *> types;
  unsigned longest = needsScalars(vector) ? 1 : limits.maxLanes;
  for (unsigned left = laneCount(vector); left;) {
    unsigned lanes = std::min(bit_floor(left), longest);
    Type *element = vector->getScalarType();
    types.push_back(lanes == 1 ? element
                               : FixedVectorType::get(element, lanes));
    left -= lanes;
  }
  return types;
}

bool isElementwise(Instruction &inst) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&inst))
    return isTriviallyVectorizable(intrinsic->getIntrinsicID());
  return isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, SelectInst>(
      inst);
}

class VectorSplitter : public TypeRewriter {
public:
  VectorSplitter(Function &kernel, Limits limits)
      : TypeRewriter(kernel), limits(limits) {}

private:
  Limits limits;

  bool isIllegal(Type *type) const override {
    return isa<FixedVectorType>(type) &&
           (needsScalars(type) || !limits.allowsLanes(laneCount(type)));
  }

  Parts splitConstant(Constant *constant) override {
    return assemble(constant->getType(), [&](unsigned index) {
      return constant->getAggregateElement(index);
    });
  }

  std::optional<Parts> rewrite(Instruction &inst) override {
    if (isa<LoadInst, StoreInst>(inst))
      return splitAccess(inst);
    if (auto *extract = dyn_cast<ExtractElementInst>(&inst))
      return Parts{extractLane(*extract)};
    if (auto *insert = dyn_cast<InsertElementInst>(&inst))
      return insertLane(*insert);
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&inst))
      return shuffleLanes(*shuffle);
    if (!isElementwise(inst))
      return std::nullopt;
    return involves(inst, needsScalars) ? applyByLane(inst)
                                        : applyByPiece(inst);
  }

  /// Builds the parts of a vector from its lanes.
  Parts assemble(Type *vector, function_ref<Value *(unsigned)> laneAt) {
    Parts pieces;
    unsigned next = 0;
    for (Type *type : pieceTypes(vector, limits)) {
      Value *piece = PoisonValue::get(type);
      for (unsigned i = 0; i < laneCount(type); ++i) {
        Value *lane = laneAt(next++);
        piece =
            type->isVectorTy() ? b.CreateInsertElement(piece, lane, i) : lane;
      }
      pieces.push_back(piece);
    }
    return pieces;
  }

  Value *laneOf(Value *vector, uint64_t index) {
    for (Value *piece : partsOf(vector)) {
      Type *type = piece->getType();
      if (index < laneCount(type))
        return type->isVectorTy() ? b.CreateExtractElement(piece, index)
                                  : piece;
      index -= laneCount(type);
    }
    return PoisonValue::get(vector->getType()->getScalarType());
  }

  Value *isLane(Value *index, unsigned lane) {
    return b.CreateICmpEQ(b.CreateZExtOrTrunc(index, b.getInt64Ty()),
                          b.getInt64(lane));
  }

  Value *extractLane(ExtractElementInst &extract) {
    Value *vector = extract.getVectorOperand();
    Value *index = extract.getIndexOperand();
    if (auto *known = dyn_cast<ConstantInt>(index))
      return laneOf(vector, known->getLimitedValue());
    Value *result = laneOf(vector, 0);
    for (unsigned i = 1; i < laneCount(vector->getType()); ++i) {
      Value *lane = laneOf(vector, i);
      result = b.CreateSelect(isLane(index, i), lane, result);
    }
    return result;
  }

  Parts insertLane(InsertElementInst &insert) {
    return assemble(insert.getType(), [&](unsigned i) {
      Value *old = laneOf(insert.getOperand(0), i);
      return b.CreateSelect(isLane(insert.getOperand(2), i),
                            insert.getOperand(1), old);
    });
  }

  /// Drivers fold the lane moves back into shuffles.
  Parts shuffleLanes(ShuffleVectorInst &shuffle) {
    unsigned lanes = laneCount(shuffle.getOperand(0)->getType());
    return assemble(shuffle.getType(), [&](unsigned i) {
      unsigned source = shuffle.getMaskValue(i);
      return source < lanes ? laneOf(shuffle.getOperand(0), source)
                            : laneOf(shuffle.getOperand(1), source - lanes);
    });
  }

  /// Emits `inst` on what `select` takes from each of its vector operands.
  Value *apply(Instruction &inst, Type *type,
               function_ref<Value *(Value *)> select) {
    SmallVector<Value *> operands = inputs(inst);
    for (Value *&operand : operands)
      if (operand->getType()->isVectorTy())
        operand = select(operand);
    return recreate(b, inst, type, operands);
  }

  Parts applyByLane(Instruction &inst) {
    return assemble(inst.getType(), [&](unsigned i) {
      return apply(inst, inst.getType()->getScalarType(),
                   [&](Value *vector) { return laneOf(vector, i); });
    });
  }

  Parts applyByPiece(Instruction &inst) {
    Parts pieces;
    for (Type *type : pieceTypes(inst.getType(), limits))
      pieces.push_back(apply(inst, type, [&](Value *vector) {
        return partsOf(vector)[pieces.size()];
      }));
    return pieces;
  }
};

} // namespace

Error splitVectors(Function &kernel, Limits limits) {
  return VectorSplitter(kernel, limits).runOnce();
}

} // namespace sweep::legalize
