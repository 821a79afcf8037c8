//===- Random.cpp - Random inputs -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Random.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace sweep::harness;

using Int128 = __int128;
using UInt128 = unsigned __int128;

/// Output `position` of the SplitMix64 generator. No value depends on the one
/// before, so a loop's iterations overlap.
static uint64_t draw(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Expected<Range> Range::parse(StringRef text) {
  auto [low, high] = text.split(':');
  Range range{};
  if (low.getAsDouble(range.low) || high.getAsDouble(range.high) ||
      !std::isfinite(range.low) || !std::isfinite(range.high) ||
      range.low >= range.high)
    return makeError("'{0}' is not LOW:HIGH with finite LOW < HIGH", text);
  return range;
}

RandomOptions RandomOptions::fork(uint64_t stream) const {
  return {draw(seed, stream), range};
}

/// Stores `make(position)` all over the array's bytes.
template <typename T, typename Make>
static void generate(const HostArray &array, Make make) {
  auto *values = reinterpret_cast<T *>(array.data());
  for (size_t i = 0, count = array.getBytes() / sizeof(T); i < count; ++i)
    values[i] = static_cast<T>(make(i));
}

static Error makeEmptyRangeError(ScalarType type) {
  return makeError("the random range holds no {0} value", type.getName());
}

static Error fillFloats(const HostArray &array, uint64_t seed, Range range) {
  ScalarType type = array.getType().getPart();
  // Rounding must not take a value out of the range.
  double least = type.round(range.low, llvm::RoundingMode::TowardPositive);
  double most = type.round(std::nextafter(range.high, range.low),
                           llvm::RoundingMode::TowardNegative);
  if (least > most)
    return makeEmptyRangeError(type);
  auto scale = [=](double unit) {
    return std::min(std::max(range.low * (1 - unit) + range.high * unit, least),
                    most);
  };
  auto make = [=](size_t i) {
    return scale(static_cast<int64_t>(draw(seed, i) >> 11) * 0x1p-53);
  };

  if (type.bits == 64) {
    generate<double>(array, make);
  } else if (type.bits == 32) {
    generate<float>(array, make);
  } else {
    // Rounding to 16 bits is slow, so it is done once for each quantile.
    std::vector<uint16_t> quantiles(1 << 14);
    for (auto [i, quantile] : llvm::enumerate(quantiles))
      type.storeFloat(scale(i * 0x1p-14), reinterpret_cast<char *>(&quantile));
    generate<uint16_t>(
        array, [&](size_t i) { return quantiles[draw(seed, i) >> 50]; });
  }
  return Error::success();
}

template <typename Make>
static void generateIntegers(const HostArray &array, Make make) {
  switch (array.getType().getBytes()) {
  case 1:
    return generate<uint8_t>(array, make);
  case 2:
    return generate<uint16_t>(array, make);
  case 4:
    return generate<uint32_t>(array, make);
  case 8:
    return generate<uint64_t>(array, make);
  default:
    return generate<UInt128>(array, make);
  }
}

static UInt128 drawWide(uint64_t seed, size_t position) {
  return UInt128{draw(seed, 2 * position)} << 64 | draw(seed, 2 * position + 1);
}

static void fillAnyIntegers(const HostArray &array, uint64_t seed) {
  unsigned bits = array.getType().bits;
  // An arithmetic shift extends the sign of an odd width.
  bool isSigned = array.getType().kind == ScalarType::Int;
  if (bits > 64)
    generate<UInt128>(array, [=](size_t i) -> UInt128 {
      UInt128 value = drawWide(seed, i);
      return isSigned ? static_cast<Int128>(value) >> (128 - bits)
                      : value >> (128 - bits);
    });
  else
    generateIntegers(array, [=](size_t i) -> uint64_t {
      uint64_t value = draw(seed, i);
      return isSigned ? static_cast<int64_t>(value) >> (64 - bits)
                      : value >> (64 - bits);
    });
}

static Error fillIntegersIn(const HostArray &array, uint64_t seed,
                            Range range) {
  ScalarType type = array.getType();
  bool isSigned = type.kind == ScalarType::Int;
  // The limit leaves room for the difference of the ends.
  double limit = std::ldexp(1, std::min(type.bits - isSigned, 126u));
  auto fit = [&](double end) {
    return static_cast<Int128>(
        std::clamp(std::ceil(end), isSigned ? -limit : 0, limit));
  };
  auto low = static_cast<UInt128>(fit(range.low));
  UInt128 count = fit(range.high) - low;
  if (count == 0)
    return makeEmptyRangeError(type);
  generateIntegers(array, [=](size_t i) {
    return low + (count >> 64 ? drawWide(seed, i) % count
                              : count * draw(seed, i) >> 64);
  });
  return Error::success();
}

static Error fill(const HostArray &array, const RandomOptions &options) {
  if (array.getType().isFloating())
    return fillFloats(array, options.seed,
                      options.range.value_or(Range{-1, 1}));
  if (options.range && array.getType().isInteger())
    return fillIntegersIn(array, options.seed, *options.range);
  fillAnyIntegers(array, options.seed);
  return Error::success();
}

Expected<HostArray> sweep::harness::makeRandom(ScalarType type,
                                               ArrayRef<int64_t> shape,
                                               const RandomOptions &options) {
  Expected<HostArray> array = HostArray::allocate(type, shape);
  if (array)
    if (Error error = fill(*array, options))
      return error;
  return array;
}
