//===- Literal.cpp - Arrays written on the command line -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Literal.h"

#include "llvm/ADT/StringExtras.h"

using namespace sweep::harness;
using llvm::APFloat;
using llvm::APInt;

static bool parseInteger(StringRef text, ScalarType type, char *to) {
  if (type.kind == ScalarType::Bool && (text == "true" || text == "false"))
    text = text == "true" ? "1" : "0";
  bool negative = text.consume_front("-");
  APInt value;
  unsigned radix = text.consume_front("0x") ? 16 : 10;
  if (text.getAsInteger(radix, value))
    return false;
  value = value.zext(value.getBitWidth() + 1);
  if (negative)
    value.negate();
  type.storeInteger(value, to);
  return type.holds(value);
}

static bool parseFloat(StringRef text, ScalarType type, char *to) {
  APFloat value(type.getSemantics());
  Expected<APFloat::opStatus> status =
      value.convertFromString(text, APFloat::rmNearestTiesToEven);
  if (!status)
    return !llvm::errorToBool(status.takeError());
  type.storeFloat(value.convertToDouble(), to);
  return !(*status & APFloat::opOverflow);
}

/// Takes "1", "2i" or "1+2i", and Python's j for i.
static bool parseComplex(StringRef text, ScalarType type, char *to) {
  StringRef real = text, imaginary = "0";
  if (text.consume_back("i") || text.consume_back("j")) {
    size_t sign = text.find_last_of("+-");
    if (sign != StringRef::npos && sign > 0 &&
        llvm::toLower(text[sign - 1]) == 'e')
      sign = text.find_last_of("+-", sign);
    bool hasReal = sign != StringRef::npos && sign > 0;
    real = hasReal ? text.take_front(sign) : "0";
    imaginary = hasReal ? text.drop_front(sign) : text;
    imaginary.consume_front("+");
  }
  ScalarType part = type.getPart();
  return parseFloat(real, part, to) &&
         parseFloat(imaginary, part, to + part.getBytes());
}

static Error parseScalar(StringRef text, ScalarType type, char *to) {
  auto *parse = type.kind == ScalarType::Complex ? parseComplex
                : type.isFloating()              ? parseFloat
                                                 : parseInteger;
  if (!parse(text.trim(), type, to))
    return makeError("'{0}' is not a value of type {1}", text.trim(),
                     type.getName());
  return Error::success();
}

namespace {
/// Splits nested lists into a shape and the text of each value.
struct ListParser {
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  Error parse(size_t depth) {
    if (!consume("[")) {
      values.push_back(rest.take_front(rest.find_first_of(",[]")));
      rest = rest.drop_front(values.back().size());
      return depth == shape.size() ? Error::success() : makeRaggedError();
    }
    if (depth > SWEEP_MAX_RANK)
      return makeError("the lists are nested too deeply");
    if (depth == shape.size()) {
      if (!values.empty() || llvm::is_contained(shape, 0))
        return makeRaggedError();
      shape.push_back(unknown);
    }
    int64_t length = 0;
    for (; !consume("]"); ++length) {
      if (length > 0 && !consume(","))
        return makeError("expected ',' or ']' in the list");
      if (Error error = parse(depth + 1))
        return error;
    }
    if (shape[depth] == unknown)
      shape[depth] = length;
    return shape[depth] == length ? Error::success() : makeRaggedError();
  }

  static Error makeRaggedError() { return makeError("the lists are ragged"); }

  static constexpr int64_t unknown = -1;
  StringRef rest;
  Shape shape = {};
  std::vector<StringRef> values = {};
};
} // namespace

static Expected<HostArray> parseLists(StringRef text, ScalarType type) {
  ListParser parser{text};
  if (Error error = parser.parse(0))
    return error;
  if (!parser.rest.trim().empty())
    return makeError("unexpected '{0}' after the list", parser.rest);
  Expected<HostArray> array = HostArray::allocate(type, parser.shape);
  if (array)
    for (auto [position, value] : llvm::enumerate(parser.values))
      if (Error error = parseScalar(value, type, array->at(position)))
        return error;
  return array;
}

/// Repeats the first `period` bytes.
static void repeat(const HostArray &array, size_t period) {
  // Doubling stops at a block that stays in cache.
  size_t block = period;
  for (size_t done = period; done < array.getBytes();) {
    size_t bytes = std::min(block, array.getBytes() - done);
    std::memcpy(array.data() + done, array.data(), bytes);
    done += bytes;
    if (block < 65536)
      block = done;
  }
}

/// Turns a splat into a sequence. Integers wrap; only real parts count up.
static void countUp(const HostArray &array) {
  ScalarType type = array.getType().getPart();
  if (type.isFloating()) {
    double start = type.loadFloat(array.data());
    for (size_t i = 1; i < array.size(); ++i)
      type.storeFloat(start + i, array.at(i));
    return;
  }
  APInt value = type.loadInteger(array.data());
  for (size_t i = 1; i < array.size(); ++i)
    type.storeInteger(++value, array.at(i));
}

/// Parses "VALUE[..][,POSITION:VALUE]..." into `array`.
static Error parseFill(StringRef text, const HostArray &array) {
  ScalarType type = array.getType();
  SmallVector<StringRef> items(llvm::split(text, ','));
  bool isSequence = items.front().consume_back("..");
  char first[16];
  if (Error error = parseScalar(items.front(), type, first))
    return error;
  if (array.size() != 0) {
    std::memcpy(array.data(), first, type.getBytes());
    repeat(array, type.getBytes());
    if (isSequence)
      countUp(array);
  }

  for (StringRef item : llvm::drop_begin(items)) {
    auto [where, value] = item.split(':');
    uint64_t position = 0;
    if (where.trim().getAsInteger(10, position) || value.empty())
      return makeError("'{0}' is not POSITION:VALUE", item);
    if (position >= array.size())
      return makeError("position {0} is outside the {1} values", position,
                       array.size());
    if (Error error = parseScalar(value, type, array.at(position)))
      return error;
  }
  return Error::success();
}

Expected<HostArray> sweep::harness::parseLiteral(StringRef text,
                                                 LiteralType type,
                                                 const RandomOptions &random) {
  text = text.trim();
  if (text.starts_with("["))
    return parseLists(text, type.scalar);

  Shape shape;
  StringRef fill = text;
  bool hasFill = text.contains('=');
  if (type.rank > 0 || hasFill) {
    StringRef extents;
    std::tie(extents, fill) = text.split('=');
    for (StringRef extent : llvm::split(extents, 'x'))
      if (extent.getAsInteger(10, shape.emplace_back()))
        return makeError("'{0}' is not a shape such as 2x65", extents);
    if (!hasFill)
      return makeRandom(type.scalar, type.appendLanes(shape), random);
  }
  Expected<HostArray> array =
      HostArray::allocate(type.scalar, type.appendLanes(shape));
  if (array)
    if (Error error = parseFill(fill, *array))
      return error;
  return array;
}
