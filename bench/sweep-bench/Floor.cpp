//===- Floor.cpp - The speed of only moving a call's bytes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Floor.h"

#include <cstring>
#include <numeric>

using namespace sweep::bench;

/// The position and bytes of the largest tensor in [begin, end).
static std::pair<size_t, size_t> findLargest(const Invocation &call,
                                             size_t begin, size_t end) {
  std::pair<size_t, size_t> largest;
  for (size_t position = begin; position < end; ++position)
    if (const DeviceTensor *tensor = call.getTensor(position))
      if (size_t bytes = tensor->getLayout().getViewBytes();
          bytes > largest.second)
        largest = {position, bytes};
  return largest;
}

Expected<Floor> Floor::create(const PlainKernels &kernels,
                              const Rotation &rotation) {
  const Invocation &call = rotation.getCopies().front();
  size_t arguments = call.getInputs().size();
  auto [input, inputBytes] = findLargest(call, 0, arguments);
  auto [result, resultBytes] =
      findLargest(call, arguments, call.getEntry().getParams().size());

  Floor floor;
  floor.kernels = &kernels;
  floor.rotation = &rotation;
  floor.input = input;
  if (2 * resultBytes >= inputBytes) {
    floor.result = result;
    inputBytes = std::min(inputBytes, resultBytes);
  }
  floor.bytes = llvm::alignDown(inputBytes, plainGranule);
  if (floor.bytes == 0)
    return makeError("a floor needs an input of {0} bytes or more",
                     plainGranule);
  if (Error error = rotation.getContext()
                        .allocate(sizeof(uint32_t))
                        .moveInto(floor.total))
    return error;
  for (const Invocation &copy : rotation.getCopies())
    floor.buffers.emplace_back(copy.getTensor(input)->getBuffer().get(),
                               floor.result
                                   ? copy.getTensor(result)->getBuffer().get()
                                   : floor.total.get());
  return floor;
}

Error Floor::launch(uint32_t kernel, size_t copy, uint32_t threshold) const {
  return kernels->launch(kernel, buffers[copy].first, getDestination(copy),
                         bytes, threshold);
}

Error Floor::check(uint32_t kernel) const {
  sweep_context *context = rotation->getContext().get();
  // The buffer of a view starts with other bytes than its array.
  Expected<Buffer> image =
      rotation->getCopies().front().getTensor(input)->readImage();
  if (!image)
    return image.takeError();
  ArrayRef words(static_cast<const uint32_t *>(image->get()),
                 bytes / sizeof(uint32_t));
  uint32_t sum = result ? 0 : std::reduce(words.begin(), words.end());
  ArrayRef<uint32_t> expected = result ? words : ArrayRef(sum);

  size_t size = expected.size() * sizeof(uint32_t);
  Expected<Buffer> buffer = Context::getHost().allocate(size);
  if (!buffer)
    return buffer.takeError();
  void *actual = std::memset(buffer->get(), 0, size);
  if (Error error = toError(
          sweep_buffer_write(context, getDestination(0), 0, actual, size)))
    return error;
  if (Error error = launch(kernel, 0, /*threshold=*/0))
    return error;
  if (Error error = toError(
          sweep_buffer_read(context, getDestination(0), 0, actual, size)))
    return error;
  if (std::memcmp(actual, expected.data(), size) != 0)
    return makeError("plain kernel '{0}' gives a wrong result",
                     kernels->getName(kernel));
  return Error::success();
}

Benchmark::Call Floor::getCall(uint32_t kernel) const {
  return [this, kernel](size_t copy) {
    return launch(kernel, copy, /*threshold=*/UINT32_MAX);
  };
}
