//===- Rotation.cpp - Copies of a call's tensors --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rotation.h"

using namespace sweep::harness;

static constexpr size_t rotatedBytes = size_t{256} << 20;

static unsigned countAccesses(uint32_t flags) {
  return std::popcount(flags & (SWEEP_PARAM_READ | SWEEP_PARAM_WRITTEN));
}

Expected<Rotation> Rotation::create(Entry entry, const Context &context,
                                    ArrayRef<Input> inputs, size_t maxCopies) {
  assert(maxCopies > 0 && "a call needs its tensors");
  Rotation rotation;
  size_t touched = 0, allocated = 0;
  // A sparse view touches little of its allocation, hence the second limit.
  while (touched < rotatedBytes && allocated < 4 * rotatedBytes &&
         rotation.copies.size() < maxCopies) {
    Expected<Invocation> copy = Invocation::create(entry, context, inputs);
    if (!copy)
      return copy.takeError();
    for (auto [position, param] : llvm::enumerate(entry.getParams())) {
      if (const DeviceTensor *tensor = copy->getTensor(position)) {
        touched +=
            countAccesses(param.flags) ? tensor->getLayout().getViewBytes() : 0;
        allocated += tensor->getLayout().getAllocationBytes();
      }
    }
    rotation.copies.push_back(std::move(*copy));
  }
  return rotation;
}

Expected<Rotation::Call> Rotation::bind(Entry entry) const {
  size_t params = entry.getParams().size();
  auto call = std::make_shared<std::optional<Invocation>>();
  std::vector<void *> buffers;
  for (const Invocation &copy : copies) {
    if (Error error = copy.shareWith(entry).moveInto(*call))
      return error;
    for (size_t position = 0; position < params; ++position) {
      const DeviceTensor *tensor = (*call)->getTensor(position);
      buffers.push_back(tensor ? tensor->getBuffer().get() : nullptr);
    }
  }
  return [call, params, buffers = std::move(buffers)](size_t copy) {
    return (*call)->callOn(buffers.data() + copy * params);
  };
}

size_t Rotation::getBytesPerCall() const {
  const Invocation &invocation = copies.front();
  size_t bytes = 0;
  for (auto [position, param] :
       llvm::enumerate(invocation.getEntry().getParams()))
    if (const DeviceTensor *tensor = invocation.getTensor(position))
      bytes += tensor->getLayout().getViewBytes() * countAccesses(param.flags);
  return bytes;
}
