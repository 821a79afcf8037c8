//===- Invocation.h - An entry point with its tensors -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_INVOCATION_H
#define SWEEP_RUN_INVOCATION_H

#include "DeviceTensor.h"
#include "Inputs.h"

namespace sweep::harness {

/// Everything that one call needs, placed on a device.
class Invocation {
public:
  /// Copies the inputs to the device, and allocates results full of poison.
  static Expected<Invocation> create(Entry entry, const Context &context,
                                     ArrayRef<Input> inputs);

  /// A call of `other` on the same buffers. It must take the first arguments of
  /// this entry point, and have the same results.
  Expected<Invocation> shareWith(Entry other) const;

  Invocation(Invocation &&) = default;
  Invocation &operator=(Invocation &&) = default;

  /// Enqueues the call.
  Error call() const {
    return toError(
        entry.library->call(entry.info, context.get(), pointers.data()));
  }
  /// Enqueues the call on other buffers with the same layouts, one for each
  /// parameter. Later calls keep using them.
  Error callOn(void *const *buffers) {
    for (Slot &slot : slots)
      slot.descriptor.data = *buffers++;
    return call();
  }
  /// Waits for the calls so far, and fails if one reported a fault.
  Error finish() const { return toError(sweep_context_check(context.get())); }
  /// Calls, waits, and reads the outputs.
  Expected<std::vector<HostArray>> run() const;
  /// Needs the host device.
  Error callReference(uint32_t run) const;

  /// Gives the outputs new buffers with their first contents, so that arrays
  /// read from them earlier keep their values.
  Error resetOutputs();

  /// In the order of Entry::getOutputs. On the host, a later call may change
  /// the arrays.
  Expected<std::vector<HostArray>> readOutputs() const;

  Entry getEntry() const { return entry; }
  const Context &getContext() const { return context; }
  ArrayRef<Input> getInputs() const { return inputs; }
  /// Null for a scalar argument.
  const DeviceTensor *getTensor(size_t position) const {
    return slots[position].tensor ? &*slots[position].tensor : nullptr;
  }

private:
  struct Slot {
    /// As a HostArray has it, with any lanes.
    Shape shape;
    std::optional<DeviceTensor> tensor;
    DLTensor descriptor;
  };

  Invocation(Entry entry, Context context, ArrayRef<Input> inputs);

  Error place(size_t position);
  Error queryResultShapes();

  Entry entry;
  Context context;
  std::vector<Input> inputs;
  /// One of each for every parameter. Moving a vector keeps addresses valid.
  std::vector<Slot> slots;
  std::vector<void *> pointers;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_INVOCATION_H
