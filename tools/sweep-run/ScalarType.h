//===- ScalarType.h - The types of array entries ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_SCALARTYPE_H
#define SWEEP_RUN_SCALARTYPE_H

#include "Support.h"
#include "sweep-c/Library.h"
#include "llvm/ADT/APFloat.h"

#include <bit>

namespace sweep::harness {

static_assert(std::endian::native == std::endian::little);

struct ScalarType {
  enum Kind { Bool, Int, UInt, Float, BFloat, Complex };

  /// The type of one lane of the parameter's elements.
  static Expected<ScalarType> get(const sweep_param &param);

  /// Of storage, which is a power of two.
  size_t getBytes() const { return llvm::PowerOf2Ceil(std::max(bits, 8u)) / 8; }
  bool isInteger() const { return kind == Int || kind == UInt; }
  /// Complex types count.
  bool isFloating() const { return kind != Bool && !isInteger(); }

  /// The type of the real and imaginary parts, or else this type.
  ScalarType getPart() const {
    return kind == Complex ? ScalarType{Float, bits / 2} : *this;
  }

  /// As MLIR spells it.
  std::string getName() const;

  /// These take a Float or BFloat.
  const llvm::fltSemantics &getSemantics() const;
  double loadFloat(const char *from) const;
  void storeFloat(double value, char *to) const;
  /// Rounds to a value of this type.
  double
  round(double value,
        llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven) const;

  /// These take a Bool, Int or UInt. The load gives every stored bit; the store
  /// wraps to `bits` and extends to the storage.
  llvm::APInt loadInteger(const char *from) const;
  void storeInteger(const llvm::APInt &value, char *to) const;
  /// Whether the signed `value` has a signed or an unsigned reading here.
  bool holds(const llvm::APInt &value) const;

  bool operator==(const ScalarType &) const = default;

  Kind kind;
  /// Of the value, so 24 for an i24.
  unsigned bits;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_SCALARTYPE_H
