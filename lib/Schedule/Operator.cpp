//===- Operator.cpp - The user's regions, lane by lane --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operator.h"

#include "sweep-c/Runtime.h"
#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;

/// Whether nothing but one add or multiply touches this field of `combine`.
static bool isPlainSumOrProduct(Block &combine, unsigned field) {
  Value left = combine.getArgument(field);
  Value right = combine.getArgument(field + combine.getNumArguments() / 2);
  Operation *op = combine.getTerminator()->getOperand(field).getDefiningOp();
  return isa_and_nonnull<arith::AddFOp, arith::MulFOp>(op) && op->hasOneUse() &&
         left.hasOneUse() && right.hasOneUse() && *left.user_begin() == op &&
         *right.user_begin() == op;
}

SmallVector<Type> sweep::getAccumulatorTypes(FoldOpInterface op) {
  SmallVector<Type> types = op.getPartialTypes();
  Type f32 = Float32Type::get(op.getContext());
  for (auto [field, type] : llvm::enumerate(types))
    if (isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type)) &&
        !op.getSerial() && isPlainSumOrProduct(op.getCombine().front(), field))
      type = isa<VectorType>(type) ? cast<VectorType>(type).clone(f32) : f32;
  return types;
}

bool sweep::isVectorizable(FoldOpInterface op) {
  auto isLane = [](Type type) {
    return type.isIndex() ||
           (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
  };
  bool vectorizable = llvm::all_of(op->getOperandTypes(), [&](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return isLane(memref ? memref.getElementType() : type);
  });
  for (Region &region : op->getRegions()) {
    vectorizable &= !mayTrap(region);
    region.walk([&](Operation *inner) {
      vectorizable &= llvm::all_of(inner->getOperandTypes(), isLane) &&
                      llvm::all_of(inner->getResultTypes(), isLane) &&
                      (OpTrait::hasElementwiseMappableTraits(inner) ||
                       inner->hasTrait<OpTrait::ConstantLike>() ||
                       isa<IndexOp, YieldOp, scf::IfOp, scf::YieldOp>(inner));
    });
  }
  return vectorizable;
}

Type sweep::getLaneType(Type type, int64_t lanes) {
  return lanes == 1 ? type : VectorType::get(lanes, type);
}

SmallVector<Type> sweep::getLaneTypes(TypeRange types, int64_t lanes) {
  return llvm::map_to_vector(
      types, [&](Type type) { return getLaneType(type, lanes); });
}

Value sweep::splat(Emitter &emitter, Value value, int64_t lanes) {
  if (lanes == 1 || isa<VectorType>(value.getType()))
    return value;
  return emitter.createOrFold<vector::BroadcastOp>(
      getLaneType(value.getType(), lanes), value);
}

namespace {
class RegionEmitter {
public:
  RegionEmitter(KernelBuilder &k, int64_t lanes, ArrayRef<Value> indices = {})
      : k(k), lanes(lanes), indices(indices) {}

  Values emit(Region &region, ValueRange arguments) {
    if (region.empty())
      return arguments;
    mapping.map(region.getArguments(), arguments);
    return emitFrom(&region.front().front());
  }

private:
  Value lookup(Value value) {
    Value local = mapping.lookupOrNull(value);
    return splat(k, local ? local : k.import(value), lanes);
  }

  /// Emits the rest of a block, and gives what it yields.
  Values emitFrom(Operation *op) {
    for (; op->getNextNode(); op = op->getNextNode()) {
      if (auto assertion = dyn_cast<cf::AssertOp>(op))
        return emitAssertion(assertion);
      if (auto index = dyn_cast<IndexOp>(op))
        mapping.map(index.getResult(), indices[index.getDim()]);
      else if (auto branch = dyn_cast<scf::IfOp>(op))
        mapping.map(branch.getResults(), emitBranch(branch));
      else
        emitPlain(op);
    }
    return llvm::map_to_vector(op->getOperands(),
                               [&](Value value) { return lookup(value); });
  }

  /// Not every target can trap. A failed assertion is reported instead, and
  /// what it guards is skipped.
  Values emitAssertion(cf::AssertOp assertion) {
    Values yielded;
    auto proceed = [&] { return yielded = emitFrom(assertion->getNextNode()); };
    Val holds = k.wrap(lookup(assertion.getArg()));
    if (holds.getConstant() == 0)
      proceed();
    return k.ifElse(holds, proceed, [&] {
      k.reportFault(SWEEP_FAULT_ASSERTION);
      return k.zeros(ValueRange(yielded).getTypes());
    });
  }

  Values emitBranch(scf::IfOp branch) {
    auto ifTrue = [&] { return emit(branch.getThenRegion(), {}); };
    auto ifFalse = [&] { return emit(branch.getElseRegion(), {}); };
    Val condition = k.wrap(lookup(branch.getCondition()));
    if (lanes == 1)
      return k.ifElse(condition, ifTrue, ifFalse);
    Values first = ifTrue();
    return k.selectEach(condition, first, ifFalse());
  }

  void emitPlain(Operation *op) {
    IRMapping operands;
    for (Value operand : op->getOperands())
      operands.map(operand, lookup(operand));
    Operation *copy = k.clone(*op, operands);
    mapping.map(op->getResults(), copy->getResults());
    // A sum or product follows its operands to the accumulator's type.
    if (isa<arith::AddFOp, arith::MulFOp>(copy))
      copy->getResult(0).setType(copy->getOperand(0).getType());
    else if (op->getNumOperands() != 0)
      for (Value result : copy->getResults())
        result.setType(getLaneType(result.getType(), lanes));
  }

  KernelBuilder &k;
  int64_t lanes;
  ArrayRef<Value> indices;
  IRMapping mapping;
};
} // namespace

template <typename CastOp>
static Values convertFields(Emitter &emitter, ValueRange fields,
                            TypeRange types) {
  Values converted = fields;
  for (auto [field, type] : llvm::zip_equal(converted, types))
    if (field.getType() != type)
      field = emitter.emit<CastOp>(type, field);
  return converted;
}

Values sweep::widenFields(KernelBuilder &k, ValueRange fields, int64_t lanes) {
  return convertFields<arith::ExtFOp>(k, fields,
                                      getLaneTypes(k.fold.fields, lanes));
}

Values sweep::emitMap(KernelBuilder &k, ValueRange elements,
                      ArrayRef<Value> indices, int64_t lanes) {
  return widenFields(
      k, RegionEmitter(k, lanes, indices).emit(k.fold.op.getMap(), elements),
      lanes);
}

Values sweep::emitCombine(KernelBuilder &k, ValueRange earlier,
                          ValueRange later, int64_t lanes) {
  Values both = earlier;
  llvm::append_range(both, later);
  return RegionEmitter(k, lanes).emit(k.fold.op.getCombine(), both);
}

Values sweep::emitFinalize(KernelBuilder &k, ValueRange fields, int64_t lanes) {
  Values narrowed = convertFields<arith::TruncFOp>(
      k, fields, getLaneTypes(k.fold.op.getPartialTypes(), lanes));
  return RegionEmitter(k, lanes).emit(k.fold.op.getFinalize(), narrowed);
}
