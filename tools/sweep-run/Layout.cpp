//===- Layout.cpp - Where a view's elements are stored --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"

#include "llvm/ADT/StringExtras.h"

using namespace sweep::harness;

/// So many elements of any size keep an allocation's alignment.
static constexpr int64_t alignedElements = 256;

Expected<LayoutRequest> LayoutRequest::parse(StringRef text) {
  auto [offset, strides] = text.split(':');
  LayoutRequest request;
  if (offset.getAsInteger(10, request.offset) || request.offset < 0)
    return makeError("'{0}' is not an offset", offset);
  if (strides.empty())
    return request;
  request.strides = Shape();
  for (StringRef stride : llvm::split(strides, ','))
    if (stride.getAsInteger(10, request.strides->emplace_back()))
      return makeError("'{0}' is not a stride", stride);
  return request;
}

/// How far a dimension's last element is from its first. Saturates.
static uint64_t getReach(int64_t extent, int64_t stride) {
  return llvm::SaturatingMultiply<uint64_t>(std::max<int64_t>(extent, 1) - 1,
                                            llvm::AbsoluteValue(stride));
}

static Shape chooseStrides(const sweep_param &param, ArrayRef<int64_t> shape) {
  Shape rowMajor = getRowMajorStrides(shape);
  if (!param.strides)
    return rowMajor;
  Shape strides(param.strides, param.strides + shape.size());
  if (llvm::equal(strides, rowMajor, [](int64_t stride, int64_t dense) {
        return stride == SWEEP_DYNAMIC || stride == dense;
      }))
    return rowMajor;

  // Each dynamic stride steps over everything that is already placed.
  uint64_t span = 1;
  for (auto [extent, stride] : llvm::zip(shape, strides))
    if (stride != SWEEP_DYNAMIC)
      span = llvm::SaturatingAdd(span, getReach(extent, stride));
  for (size_t dim = shape.size(); dim-- > 0;) {
    if (strides[dim] != SWEEP_DYNAMIC)
      continue;
    strides[dim] = std::min<uint64_t>(span, INT64_MAX);
    span = llvm::SaturatingAdd(span, getReach(shape[dim], strides[dim]));
  }
  return strides;
}

Expected<Layout> Layout::get(const sweep_param &param, ArrayRef<int64_t> shape,
                             size_t elementBytes,
                             const std::optional<LayoutRequest> &request) {
  Expected<size_t> bytes = countBytes(shape, elementBytes);
  if (!bytes)
    return bytes.takeError();
  Shape strides = request && request->strides ? *request->strides
                                              : chooseStrides(param, shape);
  if (strides.size() != shape.size())
    return makeError("the layout has {0} strides, but the rank is {1}",
                     strides.size(), shape.size());

  uint64_t below = 0, above = 0;
  if (*bytes != 0) {
    above = 1;
    for (auto [extent, stride] : llvm::zip(shape, strides)) {
      uint64_t &side = stride < 0 ? below : above;
      side = llvm::SaturatingAdd(side, getReach(extent, stride));
    }
  }
  uint64_t first = request ? request->offset : 0;
  if (llvm::SaturatingAdd(below, above, first) >=
      (uint64_t{1} << 60) / elementBytes)
    return makeError("the layout is too large");
  if (below > first)
    first += llvm::alignTo(below - first, alignedElements);
  uint64_t allocated = first + above + (request ? alignedElements : 0);
  return Layout{Shape(shape), strides, elementBytes,
                static_cast<int64_t>(first), static_cast<int64_t>(allocated)};
}

bool Layout::isDense() const {
  return first == 0 && strides == getRowMajorStrides(shape) &&
         getAllocationBytes() == getViewBytes();
}

size_t Layout::getViewBytes() const {
  size_t bytes = elementBytes;
  for (auto [extent, stride] : llvm::zip(shape, strides))
    bytes *= stride == 0 ? std::min<int64_t>(extent, 1) : extent;
  return bytes;
}

/// Calls `copy(arrayByte, allocationByte, bytes)` for each contiguous run, in
/// row-major order.
template <typename Copy>
static void forEachRun(const Layout &layout, Copy copy) {
  if (llvm::is_contained(layout.shape, 0))
    return;
  size_t rank = layout.shape.size();
  int64_t run = 1;
  while (rank > 0 && layout.strides[rank - 1] == run)
    run *= layout.shape[--rank];

  size_t runBytes = run * layout.elementBytes;
  Shape coordinates(rank, 0);
  int64_t position = layout.first;
  for (size_t arrayByte = 0;; arrayByte += runBytes) {
    copy(arrayByte, position * layout.elementBytes, runBytes);
    size_t dim = rank;
    for (; dim > 0 && coordinates[dim - 1] + 1 == layout.shape[dim - 1]; --dim)
      position -=
          std::exchange(coordinates[dim - 1], 0) * layout.strides[dim - 1];
    if (dim == 0)
      return;
    ++coordinates[dim - 1];
    position += layout.strides[dim - 1];
  }
}

void Layout::scatter(const char *array, char *allocation) const {
  forEachRun(*this, [&](size_t from, size_t to, size_t bytes) {
    std::memcpy(allocation + to, array + from, bytes);
  });
}

void Layout::gather(const char *allocation, char *array) const {
  forEachRun(*this, [&](size_t to, size_t from, size_t bytes) {
    std::memcpy(array + to, allocation + from, bytes);
  });
}
