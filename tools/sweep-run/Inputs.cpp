//===- Inputs.cpp - The arguments of an entry point -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include "Literal.h"
#include "Npy.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

using namespace sweep::harness;
namespace fs = llvm::sys::fs;

static ArrayRef<int64_t> getExtents(const sweep_param &param) {
  return {param.shape, static_cast<size_t>(param.rank)};
}

/// The largest dynamic extent that keeps `shape` to a few million elements.
static int64_t getExtentLimit(ArrayRef<int64_t> shape) {
  double room = 1 << 22;
  for (int64_t extent : shape)
    if (extent > 0)
      room /= extent;
  int64_t dynamic = llvm::count(shape, SWEEP_DYNAMIC);
  if (dynamic == 0)
    return INT64_MAX;
  return std::max<int64_t>(std::pow(room, 1.0 / dynamic) + 1e-6, 1);
}

static int64_t chooseDynamicExtent(Entry entry) {
  // Broadcasting ?x1 with 1x? does far more work than either operand suggests.
  Shape broadcast(SWEEP_MAX_RANK, 1);
  int64_t limit = INT64_MAX;
  for (const sweep_param &param : entry.getParams())
    limit = std::min(limit, getExtentLimit(getExtents(param)));
  for (const sweep_param &param : entry.getArguments())
    for (auto [joint, extent] :
         llvm::zip(broadcast, llvm::reverse(getExtents(param))))
      if (extent > 1 || joint == 1)
        joint = extent;
  return std::min(limit, getExtentLimit(broadcast));
}

/// Gives `array` the parameter's type, if it has the same storage.
static Expected<HostArray> conform(const HostArray &array,
                                   const sweep_param &param, LiteralType type) {
  ScalarType given = array.getType(), wanted = type.scalar;
  if (given != wanted && !(given.isInteger() && wanted.isInteger() &&
                           given.getBytes() == wanted.getBytes()))
    return makeError("the element type is {0}, not {1}", given.getName(),
                     wanted.getName());
  if (!llvm::equal(array.getShape(), type.appendLanes(Shape(getExtents(param))),
                   [](int64_t extent, int64_t allowed) {
                     return allowed == SWEEP_DYNAMIC || extent == allowed;
                   }))
    return makeError("the shape of {0} does not fit", array.describe());

  if (given.bits != wanted.bits) {
    for (size_t i = 0; i < array.size(); ++i) {
      llvm::APSInt value(given.loadInteger(array.at(i)),
                         given.kind == ScalarType::UInt);
      if (!wanted.holds(value.extend(given.bits + 1)))
        return makeError("{0} is not a value of type {1}", toString(value, 10),
                         wanted.getName());
      wanted.storeInteger(value, array.at(i));
    }
  }
  return HostArray(wanted, array.getShape(), array.getBuffer());
}

static Expected<HostArray> readSource(StringRef source, LiteralType type,
                                      const RandomOptions &random) {
  if (fs::exists(source) && !fs::is_directory(source)) {
    auto file = llvm::MemoryBuffer::getFile(source, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!file)
      return llvm::errorCodeToError(file.getError());
    return parseNpy((*file)->getBuffer());
  }
  if (source.ends_with(".npy") || source.contains('/'))
    return makeError("there is no such file");
  return parseLiteral(source, type, random);
}

static Expected<HostArray> makeArray(const sweep_param &param,
                                     const std::string *source,
                                     int64_t dynamicExtent,
                                     const RandomOptions &random) {
  Expected<ScalarType> scalar = ScalarType::get(param);
  if (!scalar)
    return scalar.takeError();
  LiteralType type{*scalar, param.rank, param.dtype.lanes};
  if (!source) {
    Shape shape(getExtents(param));
    llvm::replace(shape, SWEEP_DYNAMIC, dynamicExtent);
    return makeRandom(*scalar, type.appendLanes(shape), random);
  }
  Expected<HostArray> array = readSource(*source, type, random);
  if (!array)
    return array;
  return conform(*array, param, type);
}

Expected<std::vector<Input>>
sweep::harness::makeInputs(Entry entry, ArrayRef<std::string> sources,
                           const RandomOptions &random,
                           ArrayRef<std::string> layouts) {
  ArrayRef<sweep_param> arguments = entry.getArguments();
  if (!sources.empty() && sources.size() != arguments.size()) {
    auto types = llvm::map_range(arguments, [](const sweep_param &param) {
      return StringRef(param.type);
    });
    return makeError("'{0}' needs one --input for each of ({1}), but got {2}",
                     entry.getName(), llvm::join(types, ", "), sources.size());
  }
  int64_t dynamicExtent = chooseDynamicExtent(entry);
  std::vector<Input> inputs;
  for (auto [position, param] : llvm::enumerate(arguments)) {
    const std::string *source = sources.empty() ? nullptr : &sources[position];
    Expected<HostArray> array =
        makeArray(param, source, dynamicExtent, random.fork(position));
    if (!array)
      return withSubject((source ? "'" + *source + "' for " : "") +
                             entry.describeParam(position),
                         array.takeError());
    inputs.push_back({std::move(*array)});
  }

  for (StringRef text : layouts) {
    auto [argument, request] = text.split('=');
    size_t position = 0;
    if (argument.getAsInteger(10, position) || position >= inputs.size())
      return makeError("--layout {0}: '{1}' has no argument '{2}'", text,
                       entry.getName(), argument);
    if (Error error =
            LayoutRequest::parse(request).moveInto(inputs[position].layout))
      return withSubject("--layout " + text, std::move(error));
  }
  return inputs;
}
