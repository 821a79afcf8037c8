//===- Compare.cpp - Outputs against the reference's ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compare.h"
#include "Print.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace sweep::harness;

namespace {
/// Judges an array part by part: a part is a scalar, or half of a complex one.
/// `Bits` is the unsigned integer of a part's size.
template <typename Bits>
class Comparison {
public:
  Comparison(const HostArray &actual, ArrayRef<HostArray> runs)
      : actual(actual), runs(runs), part(actual.getType().getPart()) {}

  Error run() const {
    constexpr size_t maxListed = 5;
    size_t partsPerValue = actual.getType().getBytes() / sizeof(Bits);
    size_t mismatches = 0;
    std::string listed;
    for (size_t position = 0; position < actual.size(); ++position) {
      for (size_t i = 0; i < partsPerValue; ++i) {
        size_t index = position * partsPerValue + i;
        if (matches(index))
          continue;
        if (mismatches++ < maxListed)
          listed += describe(position, index);
        break;
      }
    }
    if (mismatches == 0)
      return Error::success();
    return makeError("{0} of {1} values differ from the reference{2}",
                     mismatches, actual.size(), listed);
  }

private:
  static const Bits &getBits(const HostArray &array, size_t index) {
    return reinterpret_cast<const Bits *>(array.data())[index];
  }

  double getFloat(const HostArray &array, size_t index) const {
    const Bits &bits = getBits(array, index);
    if constexpr (sizeof(Bits) == sizeof(float))
      return std::bit_cast<float>(bits);
    else if constexpr (sizeof(Bits) == sizeof(double))
      return std::bit_cast<double>(bits);
    else
      return part.loadFloat(reinterpret_cast<const char *>(&bits));
  }

  double getBound(size_t index) const {
    double expected = getFloat(runs.front(), index);
    double bound = 0;
    for (const HostArray &run : runs.drop_front()) {
      double value = getFloat(run, index);
      if (std::isfinite(expected) && !std::isfinite(value))
        return INFINITY;
      // A NaN distance leaves the bound as it is.
      bound = std::max(bound, std::abs(value - expected));
    }
    return bound;
  }

  bool matches(size_t index) const {
    if (getBits(actual, index) == getBits(runs.front(), index))
      return true;
    if (!part.isFloating())
      return false;
    double value = getFloat(actual, index);
    double expected = getFloat(runs.front(), index);
    double bound = getBound(index);
    if (std::isnan(value))
      return std::isnan(expected) ||
             (std::isfinite(expected) && std::isinf(bound));
    return bound > 0 && std::abs(value - expected) <= bound;
  }

  std::string describe(size_t position, size_t index) const {
    Shape coordinates = getRowMajorStrides(actual.getShape());
    for (auto [coordinate, extent] : llvm::zip(coordinates, actual.getShape()))
      coordinate = position / coordinate % extent;
    std::string text = llvm::formatv("\n  at [{0}]: got {1}, expected {2}",
                                     llvm::iterator_range(coordinates),
                                     formatScalar(actual, position),
                                     formatScalar(runs.front(), position));
    if (part.isFloating())
      llvm::raw_string_ostream(text)
          << llvm::format(", bound %.3g", getBound(index));
    return text;
  }

  const HostArray &actual;
  ArrayRef<HostArray> runs;
  ScalarType part;
};
} // namespace

Error sweep::harness::compare(const HostArray &actual,
                              ArrayRef<HostArray> runs) {
  if (std::memcmp(actual.data(), runs.front().data(), actual.getBytes()) == 0)
    return Error::success();
  switch (actual.getType().getPart().getBytes()) {
  case 1:
    return Comparison<uint8_t>(actual, runs).run();
  case 2:
    return Comparison<uint16_t>(actual, runs).run();
  case 4:
    return Comparison<uint32_t>(actual, runs).run();
  case 8:
    return Comparison<uint64_t>(actual, runs).run();
  default:
    return Comparison<unsigned __int128>(actual, runs).run();
  }
}
