//===- Emitter.cpp - Arithmetic and control flow --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;
using arith::CmpIPredicate;

std::optional<int64_t> Val::getConstant() const {
  return getConstantIntValue(value);
}

Val Val::like(int64_t constant) const {
  return emitter->constant(value.getType(), constant);
}

Val Val::toWidth(unsigned bits) const {
  unsigned own = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  if (own == bits)
    return *this;
  Type type = emitter->getIntegerType(bits);
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    type = vector.clone(type);
  return {*emitter, own < bits
                        ? emitter->createOrFold<arith::ExtUIOp>(type, value)
                        : emitter->createOrFold<arith::TruncIOp>(type, value)};
}

Value Val::resolve(Operand other) const {
  if (!other.value)
    return like(other.constant);
  if (isa<VectorType>(value.getType()) &&
      !isa<VectorType>(other.value.getType()))
    return emitter->createOrFold<vector::BroadcastOp>(value.getType(),
                                                      other.value);
  return other.value;
}

template <typename OpTy, typename... Prefix>
Val Val::binary(Operand other, Prefix... prefix) const {
  Value left = value, right = resolve(other);
  // Folders look for a constant on the right.
  if (OpTy::template hasTrait<OpTrait::IsCommutative>() && getConstant())
    std::swap(left, right);
  return {*emitter, emitter->createOrFold<OpTy>(prefix..., left, right)};
}

Val Val::operator+(Operand other) const { return binary<arith::AddIOp>(other); }
Val Val::operator-(Operand other) const { return binary<arith::SubIOp>(other); }
Val Val::operator*(Operand other) const { return binary<arith::MulIOp>(other); }
Val Val::operator/(Operand other) const {
  return binary<arith::DivUIOp>(other);
}
Val Val::operator%(Operand other) const {
  return binary<arith::RemUIOp>(other);
}
Val Val::operator&(Operand other) const { return binary<arith::AndIOp>(other); }
Val Val::operator|(Operand other) const { return binary<arith::OrIOp>(other); }
Val Val::operator<<(Operand other) const {
  return binary<arith::ShLIOp>(other);
}
Val Val::operator>>(Operand other) const {
  return binary<arith::ShRUIOp>(other);
}
Val Val::min(Operand other) const { return binary<arith::MinSIOp>(other); }
Val Val::max(Operand other) const { return binary<arith::MaxSIOp>(other); }

Val Val::operator<(Operand other) const {
  return binary<arith::CmpIOp>(other, CmpIPredicate::slt);
}
Val Val::operator>(Operand other) const {
  return binary<arith::CmpIOp>(other, CmpIPredicate::sgt);
}
Val Val::operator>=(Operand other) const {
  return binary<arith::CmpIOp>(other, CmpIPredicate::sge);
}
Val Val::equals(Operand other) const {
  return binary<arith::CmpIOp>(other, CmpIPredicate::eq);
}

Val Emitter::constant(Type type, int64_t value) {
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  return wrap(createScalarOrSplatConstant(*this, getLoc(), type,
                                          APInt(64, value).sextOrTrunc(width)));
}

Values Emitter::zeros(TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) -> Value {
    auto complex = dyn_cast<ComplexType>(type);
    if (!complex)
      return emit<arith::ConstantOp>(getZeroAttr(type));
    Attribute zero = getZeroAttr(complex.getElementType());
    return emit<complex::ConstantOp>(type, getArrayAttr({zero, zero}));
  });
}

Val Emitter::toI64(OpFoldResult index) {
  if (std::optional<int64_t> known = getConstantIntValue(index))
    return i64(*known);
  return wrap(
      createOrFold<arith::IndexCastOp>(getI64Type(), cast<Value>(index)));
}

Value Emitter::toIndex(Val value) {
  return createOrFold<arith::IndexCastOp>(getIndexType(), value);
}

Val Emitter::select(Val condition, Value ifTrue, Value ifFalse) {
  return wrap(createOrFold<arith::SelectOp>(condition, ifTrue, ifFalse));
}

Values Emitter::selectEach(Val condition, ValueRange ifTrue,
                           ValueRange ifFalse) {
  Values chosen;
  for (auto [first, second] : llvm::zip_equal(ifTrue, ifFalse))
    chosen.push_back(select(condition, first, second));
  return chosen;
}

Val Emitter::getAlignedAddress(Value memref) {
  return toI64(
      emit<memref::ExtractAlignedPointerAsIndexOp>(memref).getResult());
}

Val Emitter::getAddress(Value pointer) {
  return wrap(emit<LLVM::PtrToIntOp>(getI64Type(), pointer));
}

Value Emitter::offsetPointer(Value pointer, Val bytes) {
  if (bytes.getConstant() == 0)
    return pointer;
  return emit<LLVM::GEPOp>(pointer.getType(), getI8Type(), pointer,
                           ValueRange{bytes});
}

Values Emitter::ifElse(Val condition, Branch ifTrue, Branch ifFalse) {
  if (std::optional<int64_t> known = condition.getConstant())
    return *known ? ifTrue() : ifFalse();
  auto yielding = [this](Branch branch) {
    return
        [this, branch](OpBuilder &, Location) { emit<scf::YieldOp>(branch()); };
  };
  return emit<scf::IfOp>(condition, yielding(ifTrue), yielding(ifFalse))
      .getResults();
}

void Emitter::ifThen(Val condition, function_ref<void()> body,
                     function_ref<void()> otherwise) {
  auto run = [](function_ref<void()> branch) {
    if (branch)
      branch();
    return Values();
  };
  ifElse(condition, [&] { return run(body); }, [&] { return run(otherwise); });
}

Values Emitter::loop(Val begin, Val end, Val::Operand step, ValueRange initial,
                     function_ref<Values(Val, ValueRange)> body) {
  Value stride = step.value ? step.value : Value(begin.like(step.constant));
  if ((end > begin).getConstant() == 0)
    return initial;
  // The body is filled afterwards, so that it can find its function.
  auto op = emit<scf::ForOp>(begin, end, stride, initial,
                             [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  emit<scf::YieldOp>(body(wrap(op.getInductionVar()), op.getRegionIterArgs()));
  return op.getResults();
}

void Emitter::forEach(Val begin, Val end, function_ref<void(Val)> body) {
  loop(begin, end, 1, {}, [&](Val index, ValueRange) {
    body(index);
    return Values();
  });
}

void Emitter::whileBelow(Val begin, Val end, function_ref<Val(Val)> body) {
  auto test = [&](OpBuilder &, Location, ValueRange index) {
    emit<scf::ConditionOp>(wrap(index.front()) < end, index);
  };
  auto step = [&](OpBuilder &, Location, ValueRange index) {
    emit<scf::YieldOp>(Value(body(wrap(index.front()))));
  };
  Value first = begin;
  emit<scf::WhileOp>(first.getType(), first, test, step);
}

void sweep::pauseBetweenPolls(Operation *kernel,
                              function_ref<void(Emitter &)> pause) {
  // No other loop has an empty body.
  kernel->walk([&](scf::WhileOp loop) {
    Emitter emitter(loop.getYieldOp());
    if (loop.getAfterBody()->without_terminator().empty())
      pause(emitter);
  });
}

Values Emitter::spinUntil(TypeRange types, function_ref<Val(Values &)> poll) {
  auto test = [&](OpBuilder &, Location, ValueRange) {
    Values seen;
    Val waits = poll(seen).equals(0);
    emit<scf::ConditionOp>(waits, seen);
  };
  auto again = [&](OpBuilder &, Location, ValueRange) { emit<scf::YieldOp>(); };
  return emit<scf::WhileOp>(types, ValueRange(), test, again).getResults();
}
