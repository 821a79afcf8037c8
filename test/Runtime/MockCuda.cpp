//===- MockCuda.cpp - A stand-in for NVIDIA's driver ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockCuda.h"
#include "AffineKernel.h"

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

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
struct CUmod_st {};
struct CUfunc_st {};
// NOLINTEND(readability-identifier-naming)

static MockCuda mock;
static bool initialized = false;
/// Handles differ from ordinals, to catch a mix-up.
static constexpr CUdevice firstDevice = 10;
static CUctx_st primaries[] = {{firstDevice, 90}, {firstDevice + 1, 86}};
static std::vector<std::function<void()>> pendingWork;

MockCuda &sweep::test::getMockCuda() { return mock; }

/// Logs a call, and runs `body` unless the call is to fail.
template <typename Body>
static CUresult call(std::string_view name, Body body) {
  mock.calls.emplace_back(name.substr(0, name.find('_')));
  if (mock.calls.size() - 1 == mock.failingCall)
    return mock.failure;
  if (!initialized)
    return CUDA_ERROR_NOT_INITIALIZED;
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return CUDA_SUCCESS;
  } else {
    return body();
  }
}

template <typename Body>
static CUresult callInContext(std::string_view name, Body body) {
  return mock.contextStack.empty() ? CUDA_ERROR_INVALID_CONTEXT
                                   : call(name, body);
}

template <typename T>
static CUresult create(std::string_view name, T **handle) {
  return callInContext(name, [&] {
    *handle = new T();
    ++mock.liveObjects;
  });
}

/// Cannot be made to fail, so that a leak is always the runtime's.
template <typename T>
static CUresult destroy(T *handle) {
  if (mock.contextStack.empty())
    return CUDA_ERROR_INVALID_CONTEXT;
  delete handle;
  --mock.liveObjects;
  return CUDA_SUCCESS;
}

static CUresult enqueue(std::string_view name, CUstream stream,
                        std::function<void()> work) {
  return callInContext(name, [&] {
    if (stream && stream->context != mock.contextStack.back())
      return CUDA_ERROR_INVALID_HANDLE;
    pendingWork.push_back(std::move(work));
    return CUDA_SUCCESS;
  });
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

CUresult cuCtxPushCurrent(CUcontext context) {
  mock.contextStack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  *context = mock.contextStack.back();
  mock.contextStack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return callInContext(__func__,
                       [&] { *device = mock.contextStack.back()->device; });
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  if (flags != CU_STREAM_NON_BLOCKING)
    return CUDA_ERROR_INVALID_VALUE;
  CUresult result = create(__func__, stream);
  if (result == CUDA_SUCCESS)
    (*stream)->context = mock.contextStack.back();
  return result;
}

CUresult cuStreamDestroy(CUstream stream) { return destroy(stream); }

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  return call(__func__, [&] { *context = stream->context; });
}

CUresult cuStreamSynchronize(CUstream) {
  for (const auto &work : std::exchange(pendingWork, {}))
    work();
  return callInContext(__func__, [] {});
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return callInContext(__func__, [&] {
    void *memory = nullptr;
    if (bytes == 0)
      return CUDA_ERROR_INVALID_VALUE;
    if (bytes > (1 << 30) || posix_memalign(&memory, 256, bytes))
      return CUDA_ERROR_OUT_OF_MEMORY;
    *address = reinterpret_cast<CUdeviceptr>(std::memset(memory, 0xEE, bytes));
    ++mock.liveObjects;
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  if (mock.contextStack.empty() || !pendingWork.empty())
    return CUDA_ERROR_INVALID_VALUE;
  std::free(reinterpret_cast<void *>(address));
  --mock.liveObjects;
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                           CUstream stream) {
  return enqueue(__func__, stream, [=] {
    std::memcpy(reinterpret_cast<void *>(to), from, bytes);
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return enqueue(__func__, stream, [=] {
    std::memcpy(to, reinterpret_cast<void *>(from), bytes);
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  std::string text = static_cast<const char *>(image);
  if (mock.contextStack.empty() ||
      text == "sm_" + std::to_string(mock.contextStack.back()->chip))
    return create(__func__, module);
  return call(__func__, [&] {
    if (text.starts_with("sm_"))
      return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
        options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      std::strncpy(static_cast<char *>(values[0]), "line 1: syntax error",
                   reinterpret_cast<size_t>(values[1]));
    return CUDA_ERROR_INVALID_PTX;
  });
}

CUresult cuModuleUnload(CUmodule module) { return destroy(module); }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  static CUfunc_st only;
  return callInContext(__func__, [&] {
    *function = &only;
    return std::strcmp(name, "affine") == 0 ? CUDA_SUCCESS
                                            : CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuLaunchKernel(CUfunction, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                        void **params, void **extra) {
  if (extra || gridX == 0)
    return CUDA_ERROR_INVALID_VALUE;
  mock.geometry = {gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes};
  mock.stream = stream;
  std::array<uint64_t, 4> arguments;
  for (size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = *static_cast<uint64_t *>(params[i]);
  return enqueue(__func__, stream, [=] {
    for (unsigned group = 0; group < gridX; ++group)
      affine(arguments.data(), group);
  });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return flags == CU_EVENT_DEFAULT ? create(__func__, event)
                                   : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuEventDestroy(CUevent event) { return destroy(event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return enqueue(__func__, stream, [=] { event->time = Clock::now(); });
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
  return call(__func__, [&] {
    *milliseconds =
        std::chrono::duration<float, std::milli>(stop->time - start->time)
            .count();
    return pendingWork.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}
