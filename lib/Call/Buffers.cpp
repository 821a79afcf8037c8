//===- Buffers.cpp - Address tags, the workspace and launches -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include <algorithm>

using namespace sweep::call;

// A tag's low bits are those of the real address, which the planner looks at.
// Offsets start mid-range, since a negative stride goes below its first
// element.
constexpr int kOffsetBits = 48;
constexpr int64_t kOrigin = int64_t{1} << (kOffsetBits - 1);
constexpr int64_t kAlignment = 256;
static_assert(kMaxBuffers < int64_t{1} << (63 - kOffsetBits));

static uint64_t makeTag(int64_t buffer, int64_t offset) {
  return (buffer << kOffsetBits) + kOrigin + offset;
}
static int64_t getBuffer(uint64_t tag) { return tag >> kOffsetBits; }
static int64_t getOffset(uint64_t tag) {
  return tag - makeTag(getBuffer(tag), 0);
}

sweep_buffer_ref Call::locate(void *data, uint64_t offset) const {
  if (opaqueBuffers)
    return {data, static_cast<int64_t>(offset)};
  return {nullptr,
          static_cast<int64_t>(reinterpret_cast<uint64_t>(data) + offset)};
}

static sweep_buffer_ref locateFirst(const Call &call, int64_t param) {
  const DLTensor &tensor = call.getTensor(param);
  return call.locate(tensor.data, tensor.byte_offset);
}

int64_t Call::findParam(uint64_t address) const {
  return getBuffer(address) < entry->num_params ? getBuffer(address) : -1;
}

sweep_buffer_ref Call::identify(uint64_t address) const {
  int64_t buffer = getBuffer(address);
  if (buffer >= entry->num_params)
    return {const_cast<Call *>(this), static_cast<int64_t>(address)};
  sweep_buffer_ref first = locateFirst(*this, buffer);
  return {first.data, (first.byte_offset & -kAlignment) + getOffset(address)};
}

sweep_buffer_ref Call::resolve(uint64_t address) {
  int64_t own = getBuffer(address) - entry->num_params;
  if (own < 0)
    return identify(address);
  void *data = workspace;
  if (own > 0) {
    const Constant &constant = getCode().constants[own - 1];
    data = const_cast<void *>(constant.data);
    if (context && status == SWEEP_OK)
      status = sweep_buffer_constant(context, constant.id, constant.data,
                                     constant.bytes, &data);
  }
  return {data, getOffset(address)};
}

/// The reference reads its arrays, so it needs real addresses.
static uint64_t present(Call *call, uint64_t tag) {
  if (call->mode != Call::Mode::Reference)
    return tag;
  sweep_buffer_ref real = call->resolve(tag);
  return reinterpret_cast<uint64_t>(real.data) + real.byte_offset;
}

uint64_t sweep::call::sweep_call_address(Call *call, int64_t buffer) {
  int64_t offset = 0;
  if (buffer < call->entry->num_params && call->mode != Call::Mode::Query)
    offset = locateFirst(*call, buffer).byte_offset & (kAlignment - 1);
  else if (buffer < call->entry->num_params && call->misaligned)
    offset = getElementAlignment(call->entry->params[buffer]);
  // Copying a constant to the device may fail, which must precede any launch.
  if (buffer > call->entry->num_params && call->mode == Call::Mode::Check)
    call->resolve(makeTag(buffer, 0));
  return present(call, makeTag(buffer, offset));
}

uint64_t sweep::call::sweep_call_alloc(Call *call, int64_t bytes) {
  // It must not share the next one's address, or freeing it would free that.
  if (bytes == 0)
    return present(call, makeTag(call->entry->num_params, 0));
  int64_t offset = call->latestAllocation = call->workspaceUsed;
  if (bytes < 0 || bytes >= kOrigin / 2 - offset)
    call->fail(SWEEP_OUT_OF_MEMORY, "an intermediate array is too large");
  else
    call->workspaceUsed += (bytes + kAlignment - 1) & -kAlignment;
  call->workspacePeak = std::max(call->workspacePeak, call->workspaceUsed);
  return present(call, makeTag(call->entry->num_params, offset));
}

/// Launches run in order, so the next one may reuse the latest allocation.
void sweep::call::sweep_call_free(Call *call, uint64_t address) {
  uint64_t latest = makeTag(call->entry->num_params, call->latestAllocation);
  if (address == present(call, latest))
    call->workspaceUsed = call->latestAllocation;
}

void sweep::call::sweep_call_launch(Call *call, int64_t kernel, int64_t groups,
                                    const uint64_t *arguments) {
  if (call->mode != Call::Mode::Launch || call->status != SWEEP_OK)
    return;
  const sweep_module *module = call->getCode().module;
  uint32_t count = module->kernels[kernel].num_buffers;
  sweep_buffer_ref buffers[sweep::kMaxOperands + 2];
  for (uint32_t buffer = 0; buffer < count; ++buffer)
    buffers[buffer] = call->resolve(arguments[buffer]);
  if (call->status == SWEEP_OK)
    call->status = sweep_launch(call->context, module, kernel, groups, buffers,
                                arguments + count);
}
