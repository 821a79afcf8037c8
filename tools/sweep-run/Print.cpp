//===- Print.cpp - Arrays as text -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Print.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace sweep::harness;

template <typename... Args>
static std::string toChars(Args... args) {
  char text[64];
  return {text, std::to_chars(text, std::end(text), args...).ptr};
}

/// The number with the fewest digits that `type` rounds to `value`.
static double shorten(double value, ScalarType type) {
  for (int digits = 1; digits < 17; ++digits) {
    std::string text = toChars(value, std::chars_format::general, digits);
    double shorter = std::strtod(text.c_str(), nullptr);
    if (type.round(shorter) == value)
      return shorter;
  }
  return value;
}

static std::string formatFloat(ScalarType type, const char *from) {
  double value = type.loadFloat(from);
  if (std::isnan(value))
    return "nan";
  // Counts stay readable: 100000, not 1e+05.
  if (value == std::trunc(value) && std::abs(value) < 1e16)
    return toChars(value, std::chars_format::fixed);
  return toChars(shorten(value, type));
}

std::string sweep::harness::formatScalar(const HostArray &array,
                                         size_t position) {
  ScalarType type = array.getType();
  const char *from = array.at(position);
  if (type.kind == ScalarType::Complex) {
    ScalarType part = type.getPart();
    std::string imaginary = formatFloat(part, from + part.getBytes());
    return formatFloat(part, from) + (imaginary.front() == '-' ? "" : "+") +
           imaginary + "i";
  }
  if (type.isFloating())
    return formatFloat(type, from);
  llvm::APInt value = type.loadInteger(from);
  // Any other byte in a bool is a bug, which should show.
  if (type.kind == ScalarType::Bool && value.ule(1))
    return value.isOne() ? "true" : "false";
  return toString(value, 10, /*Signed=*/type.kind == ScalarType::Int);
}

/// Prints the sub-array of `shape` that is number `slice` in row-major order.
static void printSlice(const HostArray &array, ArrayRef<int64_t> shape,
                       size_t slice, raw_ostream &os) {
  if (shape.empty()) {
    os << formatScalar(array, slice);
    return;
  }
  constexpr int64_t edge = 3;
  int64_t extent = shape.front();
  bool elide = extent > (array.size() > 1024 ? 2 * edge : 16);
  llvm::ListSeparator comma;
  os << '[';
  for (int64_t i = 0; i < extent; ++i) {
    if (elide && i == edge) {
      os << comma << "...";
      i = extent - edge;
    }
    os << comma;
    printSlice(array, shape.drop_front(), slice * extent + i, os);
  }
  os << ']';
}

void sweep::harness::printArray(const HostArray &array, raw_ostream &os) {
  os << array.describe() << " = ";
  printSlice(array, array.getShape(), 0, os);
}
