//===- Npy.cpp - NumPy's file format --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Npy.h"
#include "Layout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

using namespace sweep::harness;

static constexpr llvm::StringLiteral magic = "\x93NUMPY";

namespace {
struct Header {
  std::optional<StringRef> descr;
  std::optional<bool> fortranOrder;
  std::optional<Shape> shape;
};

/// Reads a Python dictionary of strings, booleans and tuples.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  Expected<Header> parse() {
    if (consume("{") && parseList("}", [&] { return parseEntry(); }) &&
        rest.trim().empty() && header.descr && header.fortranOrder &&
        header.shape)
      return header;
    if (structured)
      return makeError("structured .npy types are not supported");
    return makeError("the .npy header is malformed");
  }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  bool parseList(StringRef close, llvm::function_ref<bool()> parseItem) {
    while (!consume(close)) {
      if (!parseItem())
        return false;
      if (!consume(","))
        return consume(close);
    }
    return true;
  }

  std::optional<StringRef> parseString() {
    for (StringRef quote : {"'", "\""}) {
      if (!consume(quote))
        continue;
      StringRef text;
      std::tie(text, rest) = rest.split(quote);
      return text;
    }
    return std::nullopt;
  }

  bool parseExtent() {
    rest = rest.ltrim();
    if (rest.consumeInteger(10, header.shape->emplace_back()))
      return false;
    // Python 2 marks long integers.
    rest.consume_front("L");
    return true;
  }

  bool parseEntry() {
    std::optional<StringRef> key = parseString();
    if (!key || !consume(":"))
      return false;
    if (*key == "descr") {
      structured = consume("[");
      header.descr = parseString();
      return !structured && header.descr;
    }
    if (*key == "fortran_order") {
      header.fortranOrder = consume("True");
      return *header.fortranOrder || consume("False");
    }
    header.shape = Shape();
    return *key == "shape" && consume("(") &&
           parseList(")", [&] { return parseExtent(); });
  }

  StringRef rest;
  Header header;
  bool structured = false;
};
} // namespace

/// Without the byte order.
static std::string getDescr(ScalarType type) {
  size_t bytes = type.getBytes();
  const char *letter = "V";
  if (type.kind == ScalarType::Bool)
    letter = "b";
  else if (type.isInteger() && bytes <= 8)
    letter = type.kind == ScalarType::Int ? "i" : "u";
  else if (type.kind == ScalarType::Float)
    letter = "f";
  else if (type.kind == ScalarType::Complex && bytes >= 8)
    letter = "c";
  return letter + std::to_string(bytes);
}

static Expected<ScalarType> parseDescr(StringRef descr) {
  using T = ScalarType;
  static constexpr T types[] = {
      {T::Bool, 1},     {T::Int, 8},     {T::Int, 16},     {T::Int, 32},
      {T::Int, 64},     {T::Int, 128},   {T::UInt, 8},     {T::UInt, 16},
      {T::UInt, 32},    {T::UInt, 64},   {T::Float, 16},   {T::Float, 32},
      {T::Float, 64},   {T::BFloat, 16}, {T::Complex, 32}, {T::Complex, 64},
      {T::Complex, 128}};
  for (ScalarType type : types)
    if (descr.ltrim("<>|=") == getDescr(type))
      return type;
  return makeError("the .npy type '{0}' is not supported", descr);
}

/// Removes the header from the front of `contents`.
static Expected<Header> consumeHeader(StringRef &contents) {
  auto truncated = [] {
    return makeError("the .npy file is truncated in its header");
  };
  if (!magic.starts_with(contents.take_front(magic.size())))
    return makeError("not a .npy file");
  if (!contents.consume_front(magic) || contents.size() < 2)
    return truncated();
  unsigned version = contents.bytes_begin()[0];
  if (version < 1 || version > 3)
    return makeError(".npy version {0} is not supported", version);

  size_t lengthBytes = version == 1 ? 2 : 4;
  uint32_t length = 0;
  if (contents.size() < 2 + lengthBytes)
    return truncated();
  std::memcpy(&length, contents.data() + 2, lengthBytes);
  contents = contents.drop_front(2 + lengthBytes);
  if (contents.size() < length)
    return truncated();
  StringRef text = contents.take_front(length);
  contents = contents.drop_front(length);
  return HeaderParser(text).parse();
}

Expected<HostArray> sweep::harness::parseNpy(StringRef contents) {
  Expected<Header> header = consumeHeader(contents);
  if (!header)
    return header.takeError();
  Expected<ScalarType> type = parseDescr(*header->descr);
  if (!type)
    return type.takeError();
  const Shape &shape = *header->shape;
  Expected<size_t> bytes = countBytes(shape, type->getBytes());
  if (!bytes)
    return withSubject("the .npy header is wrong", bytes.takeError());
  if (*bytes != contents.size())
    return makeError("{0}: it has {1} bytes of data, but its shape needs {2}",
                     contents.size() < *bytes ? "the .npy file is truncated"
                                              : "the .npy header is wrong",
                     contents.size(), *bytes);

  Expected<HostArray> array = HostArray::allocate(*type, shape);
  if (!array)
    return array.takeError();
  Layout stored{shape, getRowMajorStrides(shape), type->getBytes()};
  if (*header->fortranOrder) {
    stored.strides = getRowMajorStrides(Shape(llvm::reverse(shape)));
    std::reverse(stored.strides.begin(), stored.strides.end());
  }
  stored.gather(contents.begin(), array->data());

  char *end = array->data() + *bytes;
  if (header->descr->starts_with(">")) {
    size_t partBytes = type->getPart().getBytes();
    for (char *part = array->data(); part != end; part += partBytes)
      std::reverse(part, part + partBytes);
  }
  // NumPy takes any nonzero byte for true.
  if (type->kind == ScalarType::Bool)
    std::transform(array->data(), end, array->data(),
                   [](char byte) { return byte != 0; });
  return array;
}

void sweep::harness::writeNpy(const HostArray &array, raw_ostream &os) {
  std::string descr = getDescr(array.getType());
  bool unordered = descr.front() == 'V' || array.getType().getBytes() == 1;
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}', 'fortran_order': False, 'shape': ({2}{3}), }",
      unordered ? "|" : "<", descr, llvm::iterator_range(array.getShape()),
      array.getShape().size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes.
  size_t prefixBytes = magic.size() + 4;
  header.resize(
      llvm::alignTo(prefixBytes + header.size() + 1, 64) - prefixBytes, ' ');
  header.back() = '\n';
  os << magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header;
  os.write(array.data(), array.getBytes());
}
