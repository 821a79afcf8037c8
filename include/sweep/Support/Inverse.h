//===- Inverse.h - Division by multiplying ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The round-up method of Granlund and Montgomery, for N-bit unsigned numbers.
// Both plugins emit it, each through its own `Word`: a value with +, -, <<, >>,
// `min` and `like`, which gives a constant of its type.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_INVERSE_H
#define SWEEP_SUPPORT_INVERSE_H

namespace sweep {

template <typename Word>
struct Inverse {
  /// `divisor` is not zero. `bitWidth(x)` counts the bits of x up to its
  /// highest one, and `divideScaled(x, d)` is floor(x * 2^N / d), where x < d.
  template <typename BitWidth, typename DivideScaled>
  static Inverse of(Word divisor, BitWidth bitWidth,
                    DivideScaled divideScaled) {
    Word shift = bitWidth(divisor - 1), first = shift.min(1);
    // Two steps, since the shift may be N.
    Word power = divisor.like(1) << first;
    Word excess = (power << (shift - first)) - divisor;
    return {divideScaled(excess, divisor) + 1, shift};
  }

  /// `high` is the upper half of `numerator` times the multiplier.
  Word divide(Word numerator, Word high) const {
    Word first = shift.min(1);
    Word sum = high + ((numerator - high) >> first);
    return sum >> (shift - first);
  }

  /// The same, where the numerator and the divisor are at most 2^(N - 1).
  Word divideSmall(Word numerator, Word high) const {
    return (high + numerator) >> shift;
  }

  Word multiplier, shift;
};

} // namespace sweep

#endif // SWEEP_SUPPORT_INVERSE_H
