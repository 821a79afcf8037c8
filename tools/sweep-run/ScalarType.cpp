//===- ScalarType.cpp - The types of array entries ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScalarType.h"

#include "llvm/ADT/StringExtras.h"

using namespace sweep::harness;
using llvm::APFloat;
using llvm::APInt;

/// DLPack gives only the storage of an odd width; the MLIR type has the rest.
static unsigned getIntegerWidth(const sweep_param &param) {
  StringRef rest = param.type;
  while (!(rest = rest.split('i').second).empty()) {
    unsigned width = 0;
    if (!rest.take_while(llvm::isDigit).getAsInteger(10, width) && width > 0)
      return std::min<unsigned>(width, param.dtype.bits);
  }
  return param.dtype.bits;
}

Expected<ScalarType> ScalarType::get(const sweep_param &param) {
  unsigned code = param.dtype.code;
  unsigned bits = param.dtype.bits;
  if (code == SWEEP_DL_BOOL)
    return ScalarType{Bool, 1};
  if ((code == kDLInt || code == kDLUInt) && bits > 0 && bits <= 128)
    return ScalarType{code == kDLInt ? Int : UInt, getIntegerWidth(param)};
  if (code == kDLFloat && (bits == 16 || bits == 32 || bits == 64))
    return ScalarType{Float, bits};
  if (code == kDLBfloat && bits == 16)
    return ScalarType{BFloat, bits};
  if (code == kDLComplex && (bits == 32 || bits == 64 || bits == 128))
    return ScalarType{Complex, bits};
  return makeError("unsupported element type (DLPack code {0}, {1} bits)", code,
                   bits);
}

std::string ScalarType::getName() const {
  switch (kind) {
  case Bool:
  case Int:
    return "i" + std::to_string(bits);
  case UInt:
    return "ui" + std::to_string(bits);
  case Float:
    return "f" + std::to_string(bits);
  case BFloat:
    return "bf16";
  case Complex:
    return "complex<" + getPart().getName() + ">";
  }
  llvm_unreachable("unknown kind");
}

const llvm::fltSemantics &ScalarType::getSemantics() const {
  if (kind == BFloat)
    return APFloat::BFloat();
  if (bits == 16)
    return APFloat::IEEEhalf();
  return bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

template <typename T>
static T load(const char *from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

double ScalarType::loadFloat(const char *from) const {
  if (kind == BFloat)
    return std::bit_cast<float>(uint32_t{load<uint16_t>(from)} << 16);
  if (bits == 16)
    return load<_Float16>(from);
  return bits == 32 ? load<float>(from) : load<double>(from);
}

static APFloat convert(double value, ScalarType type, llvm::RoundingMode mode) {
  APFloat result(value);
  bool inexact = false;
  result.convert(type.getSemantics(), mode, &inexact);
  return result;
}

void ScalarType::storeFloat(double value, char *to) const {
  if (bits == 64) {
    std::memcpy(to, &value, sizeof(value));
  } else if (bits == 32) {
    auto single = static_cast<float>(value);
    std::memcpy(to, &single, sizeof(single));
  } else {
    APFloat half = convert(value, *this, APFloat::rmNearestTiesToEven);
    llvm::StoreIntToMemory(half.bitcastToAPInt(),
                           reinterpret_cast<uint8_t *>(to), 2);
  }
}

double ScalarType::round(double value, llvm::RoundingMode mode) const {
  return convert(value, *this, mode).convertToDouble();
}

APInt ScalarType::loadInteger(const char *from) const {
  APInt value(getBytes() * 8, 0);
  llvm::LoadIntFromMemory(value, reinterpret_cast<const uint8_t *>(from),
                          getBytes());
  return value;
}

void ScalarType::storeInteger(const APInt &value, char *to) const {
  APInt wrapped = value.sextOrTrunc(bits);
  unsigned width = getBytes() * 8;
  llvm::StoreIntToMemory(kind == Int ? wrapped.sext(width)
                                     : wrapped.zext(width),
                         reinterpret_cast<uint8_t *>(to), getBytes());
}

bool ScalarType::holds(const APInt &value) const {
  if (value.isNegative())
    return kind == Int && value.isSignedIntN(bits);
  return value.isIntN(bits);
}
