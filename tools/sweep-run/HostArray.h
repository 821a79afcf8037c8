//===- HostArray.h - Row-major arrays in host memory ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_HOSTARRAY_H
#define SWEEP_RUN_HOSTARRAY_H

#include "Context.h"
#include "ScalarType.h"

namespace sweep::harness {

using Shape = SmallVector<int64_t, 4>;

/// Fails if an extent is negative, or if the bytes come near to overflowing.
Expected<size_t> countBytes(ArrayRef<int64_t> shape, size_t elementBytes);

Shape getRowMajorStrides(ArrayRef<int64_t> shape);

/// "2x3", or "" for rank 0.
std::string formatShape(ArrayRef<int64_t> shape);

/// A dense array of scalars, as in a .npy file: the lanes of a vector element
/// are its last dimension. Copies share their data.
class HostArray {
public:
  /// Leaves the data uninitialized.
  static Expected<HostArray> allocate(ScalarType type, ArrayRef<int64_t> shape);

  HostArray(ScalarType type, ArrayRef<int64_t> shape, Buffer buffer);

  ScalarType getType() const { return type; }
  ArrayRef<int64_t> getShape() const { return shape; }
  /// The number of scalars.
  size_t size() const { return count; }
  size_t getBytes() const { return count * scalarBytes; }

  const Buffer &getBuffer() const { return buffer; }
  char *data() const { return static_cast<char *>(buffer.get()); }
  char *at(size_t position) const { return data() + position * scalarBytes; }

  /// "2x3xf32".
  std::string describe() const;

private:
  ScalarType type;
  Shape shape;
  size_t scalarBytes;
  size_t count;
  Buffer buffer;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_HOSTARRAY_H
