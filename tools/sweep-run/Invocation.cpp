//===- Invocation.cpp - An entry point with its tensors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"

#include "llvm/ADT/Sequence.h"

using namespace sweep::harness;

Invocation::Invocation(Entry entry, Context context, ArrayRef<Input> inputs)
    : entry(entry), context(std::move(context)), inputs(inputs),
      slots(entry.getParams().size()) {
  for (Slot &slot : slots)
    pointers.push_back(&slot.descriptor);
  for (auto [input, slot] : llvm::zip_first(inputs, slots))
    slot.shape = Shape(input.array.getShape());
}

Expected<Invocation> Invocation::create(Entry entry, const Context &context,
                                        ArrayRef<Input> inputs) {
  Invocation invocation(entry, context, inputs);
  for (size_t position = 0; position < inputs.size(); ++position)
    if (Error error = invocation.place(position))
      return error;
  if (Error error = invocation.queryResultShapes())
    return error;
  for (size_t position : llvm::seq(inputs.size(), entry.getParams().size()))
    if (Error error = invocation.place(position))
      return error;
  return invocation;
}

Expected<Invocation> Invocation::shareWith(Entry other) const {
  size_t arguments = other.getArguments().size();
  size_t results = other.getParams().size() - arguments;
  auto sameType = [](const sweep_param &a, const sweep_param &b) {
    return StringRef(a.type) == b.type;
  };
  if (!llvm::equal(other.getArguments(),
                   entry.getArguments().take_front(arguments), sameType) ||
      !llvm::equal(other.getParams().take_back(results),
                   entry.getParams().drop_front(inputs.size()), sameType))
    return makeError("'{0}' cannot run on the tensors of '{1}'",
                     other.getName(), entry.getName());

  Invocation shared(other, context, getInputs().take_front(arguments));
  for (auto [position, slot] : llvm::enumerate(shared.slots)) {
    size_t source =
        position < arguments ? position : position - arguments + inputs.size();
    slot = slots[source];
    if (slot.tensor)
      slot.descriptor = slot.tensor->getDescriptor();
    else
      shared.pointers[position] = pointers[source];
  }
  return shared;
}

Error Invocation::place(size_t position) {
  const sweep_param &param = entry.getParams()[position];
  const Input *input = position < inputs.size() ? &inputs[position] : nullptr;
  if (input && (param.flags & SWEEP_PARAM_SCALAR)) {
    if (input->layout)
      return makeError("{0} is a scalar and has no layout",
                       entry.describeParam(position));
    pointers[position] = input->array.data();
    return Error::success();
  }

  Slot &slot = slots[position];
  slot.tensor.reset();
  Expected<DeviceTensor> tensor = DeviceTensor::create(
      context, param, slot.shape, input ? &input->array : nullptr,
      input ? input->layout : std::nullopt);
  if (!tensor)
    return withSubject(entry.describeParam(position), tensor.takeError());
  slot.descriptor = slot.tensor.emplace(std::move(*tensor)).getDescriptor();
  return Error::success();
}

Error Invocation::queryResultShapes() {
  for (size_t position : llvm::seq(inputs.size(), slots.size())) {
    const sweep_param &param = entry.getParams()[position];
    Slot &slot = slots[position];
    slot.shape.resize(param.rank);
    if (param.dtype.lanes > 1)
      slot.shape.push_back(param.dtype.lanes);
    slot.descriptor.ndim = param.rank;
    slot.descriptor.dtype = param.dtype;
    slot.descriptor.shape = slot.shape.data();
  }
  size_t workspaceBytes = 0;
  return toError(
      entry.library->query(entry.info, pointers.data(), &workspaceBytes));
}

Expected<std::vector<HostArray>> Invocation::run() const {
  if (Error error = call())
    return error;
  if (Error error = finish())
    return error;
  return readOutputs();
}

Error Invocation::callReference(uint32_t run) const {
  assert(context.isHost() && "the reference reads host memory");
  return toError(entry.library->reference(entry.info, pointers.data(), run));
}

Error Invocation::resetOutputs() {
  for (size_t position : entry.getOutputs())
    if (Error error = place(position))
      return error;
  return Error::success();
}

Expected<std::vector<HostArray>> Invocation::readOutputs() const {
  std::vector<HostArray> outputs;
  for (size_t position : entry.getOutputs()) {
    Expected<HostArray> array = getTensor(position)->read();
    if (!array)
      return array.takeError();
    outputs.push_back(std::move(*array));
  }
  return outputs;
}
