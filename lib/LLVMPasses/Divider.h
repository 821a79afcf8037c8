//===- Divider.h - Emits division by one invariant --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LLVMPASSES_DIVIDER_H
#define SWEEP_LIB_LLVMPASSES_DIVIDER_H

#include "sweep/Support/Inverse.h"

#include "llvm/IR/IRBuilder.h"

namespace sweep::llvm_passes {

/// An unsigned integer of the IR, with the builder that computes on it.
struct Word {
  Word like(uint64_t constant) const {
    return {b, llvm::ConstantInt::get(value->getType(), constant)};
  }
  Word operator+(Word other) const {
    return {b, b->CreateAdd(value, other.value)};
  }
  Word operator-(Word other) const {
    return {b, b->CreateSub(value, other.value)};
  }
  Word operator*(Word other) const {
    return {b, b->CreateMul(value, other.value)};
  }
  Word operator<<(Word other) const {
    return {b, b->CreateShl(value, other.value)};
  }
  Word operator>>(Word other) const {
    return {b, b->CreateLShr(value, other.value)};
  }
  Word operator+(uint64_t constant) const { return *this + like(constant); }
  Word operator-(uint64_t constant) const { return *this - like(constant); }
  Word min(uint64_t constant) const {
    return {b, b->CreateBinaryIntrinsic(llvm::Intrinsic::umin, value,
                                        like(constant).value)};
  }
  unsigned getBits() const { return value->getType()->getIntegerBitWidth(); }

  llvm::IRBuilder<> *b;
  llvm::Value *value;
};

class Divider {
public:
  struct Kind {
    auto operator<=>(const Kind &) const = default;

    /// The width to compute in, which holds both operands.
    unsigned bits;
    bool isSigned;
    /// Unsigned, and neither operand has the top one of those bits.
    bool isSmall;
  };

  /// Computes the inverse at `before`, without a trap or poison whatever the
  /// divisor is.
  Divider(llvm::Instruction *before, llvm::Value *divisor, Kind kind);

  /// `numerator` must not be undefined, since it is used several times.
  llvm::Value *emitQuotient(llvm::IRBuilder<> &b, llvm::Value *numerator) const;

private:
  Kind kind;
  llvm::Value *multiplier, *shift, *divisorSign = nullptr;
};

} // namespace sweep::llvm_passes

#endif // SWEEP_LIB_LLVMPASSES_DIVIDER_H
