//===- Emitter.h - Arithmetic and control flow ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thin layer over OpBuilder. Everything is emitted at once, and folded where
// its operands are constants.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_EMITTER_H
#define SWEEP_SUPPORT_EMITTER_H

#include "mlir/IR/Builders.h"

#include <optional>

namespace sweep {

class Emitter;

using Values = llvm::SmallVector<mlir::Value>;

/// An integer SSA value, or a vector of them, with its builder. Comparisons are
/// signed; division, remainder and right shift take non-negative operands. A
/// scalar on the right of a vector is repeated.
class Val {
public:
  Val() = default;
  Val(Emitter &emitter, mlir::Value value) : emitter(&emitter), value(value) {}

  operator mlir::Value() const { return value; }
  bool isNull() const { return !value; }
  std::optional<int64_t> getConstant() const;

  bool isKnownTrue() const { return getConstant().value_or(0) != 0; }
  /// A constant of this value's type.
  Val like(int64_t constant) const;
  /// Each truncates or zero-extends.
  Val toWidth(unsigned bits) const;
  Val toI32() const { return toWidth(32); }
  Val toI64() const { return toWidth(64); }

  /// The other operand of an operator: a value, or a constant of this type.
  struct Operand;

  Val operator+(Operand other) const;
  Val operator-(Operand other) const;
  Val operator*(Operand other) const;
  Val operator/(Operand other) const;
  Val operator%(Operand other) const;
  Val operator&(Operand other) const;
  Val operator|(Operand other) const;
  Val operator<<(Operand other) const;
  Val operator>>(Operand other) const;
  Val operator<(Operand other) const;
  Val operator>(Operand other) const;
  Val operator>=(Operand other) const;
  Val equals(Operand other) const;
  Val min(Operand other) const;
  Val max(Operand other) const;

private:
  mlir::Value resolve(Operand other) const;
  template <typename OpTy, typename... Prefix>
  Val binary(Operand other, Prefix... prefix) const;

  Emitter *emitter = nullptr;
  mlir::Value value;
};

struct Val::Operand {
  Operand(Val value) : value(value) {}
  Operand(int64_t constant) : constant(constant) {}

  mlir::Value value;
  int64_t constant = 0;
};

class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  /// Emits before `op`, at its location.
  explicit Emitter(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}
  Emitter(const Emitter &) = delete;

  template <typename OpTy, typename... Args>
  OpTy emit(Args &&...args) {
    return OpTy::create(*this, getLoc(), std::forward<Args>(args)...);
  }

  Val wrap(mlir::Value value) { return {*this, value}; }
  Val constant(mlir::Type type, int64_t value);
  Val i64(int64_t value) { return constant(getI64Type(), value); }
  Val i32(int64_t value) { return constant(getI32Type(), value); }
  Val boolean(bool value) { return constant(getI1Type(), value); }
  /// Takes any element type or vector.
  Values zeros(mlir::TypeRange types);

  Val toI64(mlir::OpFoldResult index);
  mlir::Value toIndex(Val value);

  Val select(Val condition, mlir::Value ifTrue, mlir::Value ifFalse);
  Values selectEach(Val condition, mlir::ValueRange ifTrue,
                    mlir::ValueRange ifFalse);

  /// Addresses as i64.
  Val getAlignedAddress(mlir::Value memref);
  Val getAddress(mlir::Value pointer);

  /// `pointer` plus a signed number of bytes.
  mlir::Value offsetPointer(mlir::Value pointer, Val bytes);

  using Branch = llvm::function_ref<Values()>;
  Values ifElse(Val condition, Branch ifTrue, Branch ifFalse);
  void ifThen(Val condition, llvm::function_ref<void()> body,
              llvm::function_ref<void()> otherwise = nullptr);

  Values loop(Val begin, Val end, Val::Operand step, mlir::ValueRange initial,
              llvm::function_ref<Values(Val, mlir::ValueRange)> body);
  void forEach(Val begin, Val end, llvm::function_ref<void(Val)> body);
  /// `body` gives the next index.
  void whileBelow(Val begin, Val end, llvm::function_ref<Val(Val)> body);
  /// Repeats `poll` until it holds. It also gives values, and so does this.
  Values spinUntil(mlir::TypeRange types,
                   llvm::function_ref<Val(Values &)> poll);
};

/// Calls `pause` to emit what each `spinUntil` in `kernel` does between polls.
void pauseBetweenPolls(mlir::Operation *kernel,
                       llvm::function_ref<void(Emitter &)> pause);

} // namespace sweep

#endif // SWEEP_SUPPORT_EMITTER_H
