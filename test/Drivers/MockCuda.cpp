//===- MockCuda.cpp - A stand-in for NVIDIA's driver ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has two GPUs, sm_90 and sm_86, and wants a current context.
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include <cuda.h>

#include <chrono>
#include <cstring>
#include <deque>

// The runtime binds the unversioned symbol, which every driver has.
#undef cuEventElapsedTime

using namespace sweep::test;
using Clock = std::chrono::steady_clock;

// NOLINTBEGIN(readability-identifier-naming): cuda.h chooses these names.
struct CUctx_st {
  CUdevice device;
  int chip;
};
struct CUstream_st {
  CUcontext context;
};
struct CUevent_st {
  Clock::time_point time;
};
struct CUfunc_st {
  Kernel kernel;
};
struct CUmod_st {
  MockImage image;
  std::deque<CUfunc_st> functions = {};
};
struct CUgraph_st {
  std::vector<std::function<void()>> work;
};
struct CUgraphExec_st : CUgraph_st {};
// NOLINTEND(readability-identifier-naming)

static MockDriver &mock = getMock();
static bool initialized = false, capturing = false;
/// Handles differ from ordinals, to catch a mix-up.
static constexpr CUdevice firstDevice = 10;
static CUctx_st primaries[] = {{firstDevice, 90}, {firstDevice + 1, 86}};
static std::vector<CUcontext> contextStack;

/// Logs a call, and runs `body` unless the call is to fail.
template <typename Body>
static CUresult call(std::string_view name, Body body) {
  if (int failure = mock.log(name))
    return static_cast<CUresult>(failure);
  if (!initialized)
    return CUDA_ERROR_NOT_INITIALIZED;
  if (capturing && name != "cuLaunchKernel")
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return CUDA_SUCCESS;
  } else {
    return body();
  }
}

template <typename Body>
static CUresult callInContext(std::string_view name, Body body) {
  return contextStack.empty() ? CUDA_ERROR_INVALID_CONTEXT : call(name, body);
}

template <typename Body>
static CUresult callOnStream(std::string_view name, CUstream stream,
                             Body body) {
  if (stream && !contextStack.empty() && stream->context != contextStack.back())
    return CUDA_ERROR_INVALID_HANDLE;
  return callInContext(name, body);
}

static CUresult enqueue(std::string_view name, CUstream stream,
                        const std::function<void()> &work) {
  return callOnStream(name, stream, [&] { mock.pendingWork.push_back(work); });
}

template <typename T>
static CUresult destroy(T *handle) {
  if (contextStack.empty())
    return CUDA_ERROR_INVALID_CONTEXT;
  mock.destroy(handle);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  initialized = flags == 0;
  return call(__func__, [] {});
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = error == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult, const char **text) {
  *text = "mock failure";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  return call(__func__, [&] { *version = 12040; });
}

CUresult cuDeviceGetCount(int *count) {
  return call(__func__, [&] { *count = std::size(primaries); });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return call(__func__, [&] { *device = primaries[ordinal].device; });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice) {
  return call(__func__, [&] { std::strncpy(name, "Mock GPU", size); });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute key,
                              CUdevice device) {
  return call(__func__, [&] {
    int chip = primaries[device - firstDevice].chip;
    if (key == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
      *value = chip / 10;
    else if (key == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
      *value = chip % 10;
    else if (key == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)
      *value = INT32_MAX;
    else
      return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return call(__func__, [&] {
    *context = &primaries[device - firstDevice];
    ++mock.liveObjects;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  --mock.liveObjects;
  return CUDA_SUCCESS;
}

/// An entry that is never popped counts as a leak.
CUresult cuCtxPushCurrent(CUcontext context) {
  contextStack.push_back(context);
  ++mock.liveObjects;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  *context = contextStack.back();
  contextStack.pop_back();
  --mock.liveObjects;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return callInContext(__func__,
                       [&] { *device = contextStack.back()->device; });
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  if (flags != CU_STREAM_NON_BLOCKING)
    return CUDA_ERROR_INVALID_VALUE;
  return callInContext(__func__, [&] {
    *stream = mock.create<CUstream_st>({contextStack.back()});
  });
}

CUresult cuStreamDestroy(CUstream stream) { return destroy(stream); }

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  return call(__func__, [&] { *context = stream->context; });
}

CUresult cuStreamSynchronize(CUstream stream) {
  if (!capturing)
    mock.finishWork();
  return callOnStream(__func__, stream, [] {});
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return callInContext(__func__, [&] {
    if (bytes == 0)
      return CUDA_ERROR_INVALID_VALUE;
    *address = reinterpret_cast<CUdeviceptr>(mock.allocate(bytes));
    return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  if (contextStack.empty() || !mock.pendingWork.empty())
    return CUDA_ERROR_INVALID_VALUE;
  mock.free(reinterpret_cast<void *>(address));
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                           CUstream stream) {
  return enqueue(__func__, stream, [=] {
    sweep::simulator::copyIn(reinterpret_cast<void *>(to), from, bytes);
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return enqueue(__func__, stream, [=] {
    sweep::simulator::copyOut(to, reinterpret_cast<void *>(from), bytes);
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *bytes, unsigned count,
                            CUjit_option *options, void **values) {
  return callInContext(__func__, [&] {
    MockImage image(bytes, {.subgroupSize = 32,
                            .workgroupBytes = 48 << 10,
                            .flushesSubnormals = false});
    if (image.runsOn("sm_" + std::to_string(contextStack.back()->chip))) {
      *module = mock.create<CUmod_st>({image});
      return CUDA_SUCCESS;
    }
    if (image.text.starts_with("sm_"))
      return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
        options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      std::strncpy(static_cast<char *>(values[0]), "line 1: syntax error",
                   reinterpret_cast<size_t>(values[1]));
    return CUDA_ERROR_INVALID_PTX;
  });
}

CUresult cuModuleUnload(CUmodule module) { return destroy(module); }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
                             const char *name) {
  return callInContext(__func__, [&] {
    *function = &module->functions.emplace_back(module->image.findKernel(name));
    return (*function)->kernel ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                        void **params, void **extra) {
  if (params || gridX == 0 || sharedBytes)
    return CUDA_ERROR_INVALID_VALUE;
  return callOnStream(__func__, stream, [&] {
    mock.launch(function->kernel,
                unpackArguments(extra, CU_LAUNCH_PARAM_BUFFER_POINTER,
                                CU_LAUNCH_PARAM_BUFFER_SIZE,
                                CU_LAUNCH_PARAM_END),
                {gridX, gridY, gridZ, blockX, blockY, blockZ}, stream);
  });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  if (flags != CU_EVENT_DEFAULT)
    return CUDA_ERROR_INVALID_VALUE;
  return callInContext(__func__, [&] { *event = mock.create<CUevent_st>(); });
}

CUresult cuEventDestroy(CUevent event) { return destroy(event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return enqueue(__func__, stream, [=] { event->time = Clock::now(); });
}

extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start,
                                       CUevent stop) {
  return call(__func__, [&] {
    *milliseconds =
        std::chrono::duration<float, std::milli>(stop->time - start->time)
            .count();
    return mock.pendingWork.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return callOnStream(__func__, stream, [] {
    mock.finishWork();
    capturing = true;
  });
}

CUresult cuStreamEndCapture(CUstream, CUgraph *graph) {
  capturing = false;
  *graph = mock.create<CUgraph_st>({std::exchange(mock.pendingWork, {})});
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph,
                            unsigned long long) {
  *executable = mock.create<CUgraphExec_st>({*graph});
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return callOnStream(__func__, stream, [&] {
    mock.pendingWork.insert(mock.pendingWork.end(), executable->work.begin(),
                            executable->work.end());
  });
}
