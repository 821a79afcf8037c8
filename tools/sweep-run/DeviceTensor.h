//===- DeviceTensor.h - An array laid out on a device -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_DEVICETENSOR_H
#define SWEEP_RUN_DEVICETENSOR_H

#include "Layout.h"

namespace sweep::harness {

/// Copies share their buffer.
class DeviceTensor {
public:
  /// Fills whatever is not input. As a float of any width it is large and
  /// finite, so it passes neither for a small sum nor for an expected NaN.
  static constexpr char poison = 0x7B;

  /// `shape` is that of a HostArray, with any lanes. Without `contents` the
  /// view holds poison too.
  static Expected<DeviceTensor>
  create(const Context &context, const sweep_param &param,
         ArrayRef<int64_t> shape, const HostArray *contents,
         const std::optional<LayoutRequest> &request);

  const Layout &getLayout() const { return layout; }
  const Buffer &getBuffer() const { return buffer; }

  /// Points into this object.
  DLTensor getDescriptor();

  /// On the host, the result may share memory with this tensor.
  Expected<HostArray> read() const;
  /// The same for the whole allocation.
  Expected<Buffer> readImage() const;

  /// The first byte of the allocation that differs from `contents` laid out in
  /// poison, counted from the view's first element.
  Expected<std::optional<int64_t>>
  findDifference(const HostArray &contents) const;

private:
  DeviceTensor(Context context, DLDataType dtype, ScalarType type,
               ArrayRef<int64_t> shape, Layout layout, bool hasStrides,
               Buffer buffer)
      : context(std::move(context)), dtype(dtype), type(type),
        arrayShape(shape), layout(std::move(layout)), hasStrides(hasStrides),
        buffer(std::move(buffer)) {}

  /// An image is the whole allocation, in host memory.
  void fillImage(const HostArray *contents, char *image) const;
  Expected<Buffer> makeImage(const HostArray *contents) const;

  Context context;
  DLDataType dtype;
  ScalarType type;
  Shape arrayShape;
  Layout layout;
  bool hasStrides;
  Buffer buffer;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_DEVICETENSOR_H
