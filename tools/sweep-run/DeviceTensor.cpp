//===- DeviceTensor.cpp - An array laid out on a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceTensor.h"

using namespace sweep::harness;

static char *getBytes(const Buffer &buffer) {
  return static_cast<char *>(buffer.get());
}

Expected<DeviceTensor>
DeviceTensor::create(const Context &context, const sweep_param &param,
                     ArrayRef<int64_t> shape, const HostArray *contents,
                     const std::optional<LayoutRequest> &request) {
  Expected<ScalarType> type = ScalarType::get(param);
  if (!type)
    return type.takeError();
  Expected<Layout> layout =
      Layout::get(param, shape.take_front(param.rank),
                  type->getBytes() * param.dtype.lanes, request);
  if (!layout)
    return layout.takeError();
  size_t bytes = layout->getAllocationBytes();
  Expected<Buffer> buffer = context.allocate(bytes);
  if (!buffer)
    return buffer.takeError();
  bool hasStrides = param.strides || (request && request->strides);
  DeviceTensor tensor(context, param.dtype, *type, shape, std::move(*layout),
                      hasStrides, *buffer);

  if (context.isHost()) {
    tensor.fillImage(contents, getBytes(*buffer));
    return tensor;
  }
  Expected<Buffer> image = tensor.makeImage(contents);
  if (!image)
    return image.takeError();
  if (Error error = toError(sweep_buffer_write(context.get(), buffer->get(), 0,
                                               image->get(), bytes)))
    return error;
  return tensor;
}

DLTensor DeviceTensor::getDescriptor() {
  return {buffer.get(),
          sweep_context_device(context.get()),
          static_cast<int>(layout.shape.size()),
          dtype,
          layout.shape.data(),
          hasStrides ? layout.strides.data() : nullptr,
          layout.first * layout.elementBytes};
}

void DeviceTensor::fillImage(const HostArray *contents, char *image) const {
  if (!contents || !layout.isDense())
    std::memset(image, poison, layout.getAllocationBytes());
  if (contents)
    layout.scatter(contents->data(), image);
}

Expected<Buffer> DeviceTensor::makeImage(const HostArray *contents) const {
  if (contents && layout.isDense())
    return contents->getBuffer();
  Expected<Buffer> image =
      Context::getHost().allocate(layout.getAllocationBytes());
  if (image)
    fillImage(contents, getBytes(*image));
  return image;
}

Expected<Buffer> DeviceTensor::readImage() const {
  if (context.isHost())
    return buffer;
  size_t bytes = layout.getAllocationBytes();
  Expected<Buffer> image = Context::getHost().allocate(bytes);
  if (image)
    if (Error error = toError(sweep_buffer_read(context.get(), buffer.get(), 0,
                                                image->get(), bytes)))
      return error;
  return image;
}

Expected<HostArray> DeviceTensor::read() const {
  Expected<Buffer> image = readImage();
  if (!image)
    return image.takeError();
  if (layout.isDense())
    return HostArray(type, arrayShape, *image);
  Expected<HostArray> array = HostArray::allocate(type, arrayShape);
  if (array)
    layout.gather(getBytes(*image), array->data());
  return array;
}

Expected<std::optional<int64_t>>
DeviceTensor::findDifference(const HostArray &contents) const {
  Expected<Buffer> actual = readImage();
  if (!actual)
    return actual.takeError();
  Expected<Buffer> expected = makeImage(&contents);
  if (!expected)
    return expected.takeError();
  const char *begin = getBytes(*actual);
  size_t bytes = layout.getAllocationBytes();
  if (std::memcmp(begin, expected->get(), bytes) == 0)
    return std::nullopt;
  const char *changed =
      std::mismatch(begin, begin + bytes, getBytes(*expected)).first;
  return changed - (begin + layout.first * layout.elementBytes);
}
