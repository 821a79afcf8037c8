//===- Layout.h - Where a view's elements are stored ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_LAYOUT_H
#define SWEEP_RUN_LAYOUT_H

#include "HostArray.h"

#include <optional>

namespace sweep::harness {

/// A user's choice of layout, in elements.
struct LayoutRequest {
  /// Parses "OFFSET" or "OFFSET:S0,S1,...".
  static Expected<LayoutRequest> parse(StringRef text);

  /// Of the first element, from an aligned address.
  int64_t offset = 0;
  /// Absent to keep the parameter's.
  std::optional<Shape> strides;
};

/// A strided view in an allocation. Positions count elements.
struct Layout {
  /// Follows `request`, else the parameter's static strides. Dynamic strides
  /// keep the elements apart, in row-major order if possible. A requested
  /// layout gets spare elements after it, to catch stray writes.
  static Expected<Layout> get(const sweep_param &param, ArrayRef<int64_t> shape,
                              size_t elementBytes,
                              const std::optional<LayoutRequest> &request);

  /// Whether the allocation is exactly the row-major array.
  bool isDense() const;
  size_t getAllocationBytes() const { return allocated * elementBytes; }
  /// Counts an element that a zero stride repeats once.
  size_t getViewBytes() const;

  /// Copy between a row-major array and the allocation. Where elements share a
  /// place, the last one stays.
  void scatter(const char *array, char *allocation) const;
  void gather(const char *allocation, char *array) const;

  Shape shape;
  Shape strides;
  size_t elementBytes;
  int64_t first = 0;
  int64_t allocated = 0;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_LAYOUT_H
