//===- HostArray.cpp - Row-major arrays in host memory --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostArray.h"

#include <numeric>

using namespace sweep::harness;

Expected<size_t> sweep::harness::countBytes(ArrayRef<int64_t> shape,
                                            size_t elementBytes) {
  // An empty array's other extents must fit too, since they make its strides.
  uint64_t bytes = elementBytes;
  for (int64_t extent : shape) {
    if (extent < 0)
      return makeError("the extent {0} is negative", extent);
    bytes =
        llvm::SaturatingMultiply<uint64_t>(bytes, std::max<int64_t>(extent, 1));
  }
  if (bytes >> 60)
    return makeError("the shape {0} is too large", formatShape(shape));
  return llvm::is_contained(shape, 0) ? 0 : bytes;
}

Shape sweep::harness::getRowMajorStrides(ArrayRef<int64_t> shape) {
  Shape strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim-- > 1;)
    strides[dim - 1] = strides[dim] * std::max<int64_t>(shape[dim], 1);
  return strides;
}

std::string sweep::harness::formatShape(ArrayRef<int64_t> shape) {
  return llvm::formatv("{0:$[x]}", llvm::iterator_range(shape)).str();
}

Expected<HostArray> HostArray::allocate(ScalarType type,
                                        ArrayRef<int64_t> shape) {
  Expected<size_t> bytes = countBytes(shape, type.getBytes());
  if (!bytes)
    return bytes.takeError();
  Expected<Buffer> buffer = Context::getHost().allocate(*bytes);
  if (!buffer)
    return buffer.takeError();
  return HostArray(type, shape, std::move(*buffer));
}

HostArray::HostArray(ScalarType type, ArrayRef<int64_t> shape, Buffer buffer)
    : type(type), shape(shape), scalarBytes(type.getBytes()),
      count(std::reduce(shape.begin(), shape.end(), size_t{1},
                        std::multiplies())),
      buffer(std::move(buffer)) {}

std::string HostArray::describe() const {
  return formatShape(shape) + (shape.empty() ? "" : "x") + type.getName();
}
