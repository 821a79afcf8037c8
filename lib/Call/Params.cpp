//===- Params.cpp - The caller's tensors against the entry's types --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Overlap.h"
#include "State.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>

using namespace sweep::call;

int64_t sweep::call::getElementBytes(const sweep_param &param) {
  return param.dtype.bits / 8 * param.dtype.lanes;
}

int64_t sweep::call::getElementAlignment(const sweep_param &param) {
  int64_t bytes = getElementBytes(param);
  return param.dtype.code == kDLComplex ? bytes / 2
                                        : std::min<int64_t>(bytes, 16);
}

Name::Name(const Call &call, int64_t param) {
  const sweep_param *params = call.entry->params;
  int64_t number = param;
  bool isResult = params[param].flags & SWEEP_PARAM_RESULT;
  for (int64_t earlier = 0; isResult && earlier < param; ++earlier)
    number -= !(params[earlier].flags & SWEEP_PARAM_RESULT);
  snprintf(text, sizeof(text), "%s %" PRId64 " (%s)",
           isResult ? "result" : "argument", number, params[param].type);
}

#define REFUSE(format, ...)                                                    \
  call.fail(SWEEP_INVALID_ARGUMENT, "%s " format,                              \
            Name(call, param).text __VA_OPT__(, ) __VA_ARGS__)

static int64_t getRowMajorStride(const DLTensor &tensor, int64_t dim) {
  int64_t stride = 1;
  for (int64_t inner = dim + 1; inner < tensor.ndim; ++inner)
    stride *= tensor.shape[inner];
  return stride;
}

static int64_t getStride(const DLTensor &tensor, int64_t dim) {
  return tensor.strides ? tensor.strides[dim] : getRowMajorStride(tensor, dim);
}

static sweep_status refuseExtent(Call &call, int64_t param, int64_t dim,
                                 int64_t expected) {
  return REFUSE("has extent %" PRId64 " along dimension %" PRId64
                "; expected %" PRId64,
                call.getTensor(param).shape[dim], dim, expected);
}

static sweep_status checkType(Call &call, int64_t param) {
  const sweep_param &declared = call.entry->params[param];
  const DLTensor &tensor = call.getTensor(param);
  DLDataType type = tensor.dtype;
  // MLIR's integers have no sign.
  if ((type.code == kDLUInt ? kDLInt : type.code) != declared.dtype.code ||
      type.bits != declared.dtype.bits || type.lanes != declared.dtype.lanes)
    return REFUSE("has the wrong dtype: code %d, %d bits, %d lanes", type.code,
                  type.bits, type.lanes);
  if (tensor.ndim != declared.rank)
    return REFUSE("has rank %d", tensor.ndim);
  return SWEEP_OK;
}

static sweep_status checkLayout(Call &call, int64_t param, int64_t &elements) {
  const sweep_param &declared = call.entry->params[param];
  const DLTensor &tensor = call.getTensor(param);
  bool empty = false;
  for (int64_t dim = 0; dim < tensor.ndim; ++dim) {
    int64_t extent = tensor.shape[dim];
    if (extent < 0)
      return REFUSE("has a negative extent");
    if (declared.shape[dim] != SWEEP_DYNAMIC && extent != declared.shape[dim])
      return refuseExtent(call, param, dim, declared.shape[dim]);
    empty |= extent == 0;
    if (__builtin_mul_overflow(elements, std::max<int64_t>(extent, 1),
                               &elements) ||
        elements > sweep::plan::kMaxElements)
      return REFUSE("has more than the limit of 2^38 elements");
  }
  if (empty)
    elements = 0;

  for (int64_t dim = 0; dim < tensor.ndim && !empty; ++dim) {
    if (tensor.shape[dim] == 1 || (!tensor.strides && !declared.strides))
      continue;
    int64_t stride = getStride(tensor, dim), bytes = 0;
    int64_t expected = declared.strides ? declared.strides[dim]
                                        : getRowMajorStride(tensor, dim);
    if (expected != SWEEP_DYNAMIC && stride != expected)
      return REFUSE("has stride %" PRId64 " along dimension %" PRId64
                    "; expected %" PRId64
                    ". A memref with dynamic strides takes any view",
                    stride, dim, expected);
    constexpr int64_t kMaxSpan = int64_t{1} << 43;
    if (__builtin_mul_overflow(
            stride, tensor.shape[dim] * getElementBytes(declared), &bytes) ||
        bytes > kMaxSpan || bytes < -kMaxSpan)
      return REFUSE("spans more than the limit of 2^43 bytes");
  }
  return SWEEP_OK;
}

static sweep_status checkMemory(Call &call, int64_t param) {
  const DLTensor &tensor = call.getTensor(param);
  DLDevice device =
      call.context ? sweep_context_device(call.context) : DLDevice{kDLCPU, 0};
  if (tensor.device.device_type != device.device_type ||
      tensor.device.device_id != device.device_id)
    return REFUSE("is on DLPack device (%d, %d), but the context on (%d, %d)",
                  tensor.device.device_type, tensor.device.device_id,
                  device.device_type, device.device_id);
  if (!tensor.data)
    return REFUSE("has no data");
  uint64_t address =
      call.opaqueBuffers ? 0 : reinterpret_cast<uint64_t>(tensor.data);
  int64_t alignment = getElementAlignment(call.entry->params[param]);
  if ((address + tensor.byte_offset) & (alignment - 1))
    return REFUSE("is not aligned to %" PRId64 " bytes", alignment);
  return SWEEP_OK;
}

sweep_status sweep::call::checkParams(Call &call) {
  bool query = call.mode == Call::Mode::Query;
  for (int64_t param = 0; param < call.entry->num_params; ++param) {
    const sweep_param &declared = call.entry->params[param];
    if (!call.params[param])
      return REFUSE("is null");
    if (declared.flags & SWEEP_PARAM_SCALAR)
      continue;
    if (declared.rank > 0 && !call.getTensor(param).shape)
      return REFUSE("has a null shape");
    if (query && (declared.flags & SWEEP_PARAM_RESULT))
      continue;
    int64_t elements = 1;
    if (checkType(call, param) || checkLayout(call, param, elements) ||
        (!query && elements > 0 && checkMemory(call, param)))
      return call.status;
  }
  return SWEEP_OK;
}

static View getView(Call &call, int64_t param, int64_t *strides) {
  const DLTensor &tensor = call.getTensor(param);
  for (int64_t dim = 0; dim < tensor.ndim; ++dim)
    strides[dim] = getStride(tensor, dim);
  return {call.identify(sweep_call_address(&call, param)),
          getElementBytes(call.entry->params[param]), tensor.ndim, tensor.shape,
          strides};
}

/// Memref arguments may alias each other, but a tensor is a value.
static bool mustBeApart(const sweep_param &written, const sweep_param &other) {
  return (written.flags & SWEEP_PARAM_WRITTEN) &&
         !(other.flags & SWEEP_PARAM_SCALAR) &&
         ((written.flags & SWEEP_PARAM_RESULT) ||
          std::strncmp(other.type, "tensor", 6) == 0);
}

sweep_status sweep::call::checkResultsApart(Call &call) {
  const sweep_param *params = call.entry->params;
  int64_t strides[2][kMaxRank];
  for (int64_t param = 0; param < call.entry->num_params; ++param) {
    // Two results are compared once.
    int64_t end = params[param].flags & SWEEP_PARAM_RESULT
                      ? param
                      : call.entry->num_params;
    for (int64_t other = 0; other < end; ++other)
      if (mustBeApart(params[param], params[other]) &&
          overlaps(getView(call, param, strides[0]),
                   getView(call, other, strides[1])))
        return REFUSE("overlaps %s", Name(call, other).text);
  }
  return SWEEP_OK;
}

sweep_status sweep::call::checkWorkspaceApart(Call &call) {
  int64_t one = 1, strides[kMaxRank];
  View used = {call.locate(call.workspace, 0), 1, 1, &call.workspacePeak, &one};
  for (int64_t param = 0; param < call.entry->num_params; ++param)
    if (!(call.entry->params[param].flags & SWEEP_PARAM_SCALAR) &&
        overlaps(getView(call, param, strides), used))
      return REFUSE("overlaps the workspace");
  return SWEEP_OK;
}

const void *sweep::call::sweep_call_scalar(Call *call, int64_t param) {
  return call->params[param];
}

int64_t sweep::call::sweep_call_extent(Call *call, int64_t param, int64_t dim) {
  return call->getTensor(param).shape[dim];
}

int64_t sweep::call::sweep_call_stride(Call *call, int64_t param, int64_t dim) {
  return getStride(call->getTensor(param), dim);
}

void sweep::call::sweep_call_return(Call *call, int64_t param,
                                    const int64_t *shape) {
  const sweep_param &declared = call->entry->params[param];
  DLTensor &tensor = call->getTensor(param);
  if (std::any_of(shape, shape + declared.rank,
                  [](int64_t extent) { return extent < 0; })) {
    call->fail(SWEEP_INVALID_ARGUMENT, "%s would have a negative extent",
               Name(*call, param).text);
    return;
  }
  if (call->mode == Call::Mode::Query) {
    tensor.ndim = declared.rank;
    tensor.dtype = declared.dtype;
    std::copy_n(shape, declared.rank, tensor.shape);
  }
  for (int64_t dim = 0; dim < declared.rank; ++dim)
    if (tensor.shape[dim] != shape[dim])
      refuseExtent(*call, param, dim, shape[dim]);
}
