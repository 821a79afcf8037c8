//===- MockHip.cpp - A stand-in for AMD's driver --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has three GPUs, and wants a stream's or a module's to be the current one.
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include <hip/hip_runtime_api.h>

#include <chrono>
#include <cstring>
#include <deque>

using namespace sweep::test;
using Clock = std::chrono::steady_clock;

// NOLINTBEGIN(readability-identifier-naming): HIP chooses these names.
struct ihipStream_t {
  int device;
};
struct ihipEvent_t {
  Clock::time_point time;
};
struct ihipModuleSymbol_t {
  int device;
  Kernel kernel;
};
struct ihipModule_t {
  int device;
  MockImage image;
  std::deque<ihipModuleSymbol_t> functions = {};
};
// NOLINTEND(readability-identifier-naming)

constexpr struct {
  std::string_view chip, features;
  unsigned waveSize;
} gpus[] = {{"gfx942", ":sramecc+:xnack-", 64},
            {"gfx1100", "", 32},
            {"gfx1201", "", 32}};

static MockDriver &mock = getMock();
static int current = 0;

/// Logs a call, and runs `body` unless the call is to fail.
template <typename Body>
static hipError_t call(std::string_view name, Body body, bool isValid = true) {
  if (int failure = mock.log(name))
    return static_cast<hipError_t>(failure);
  if (!isValid)
    return hipErrorInvalidValue;
  body();
  return hipSuccess;
}

static bool isCurrent(hipStream_t stream) {
  return !stream || stream->device == current;
}

static hipError_t enqueue(std::string_view name, hipStream_t stream,
                          const std::function<void()> &work) {
  return call(
      name, [&] { mock.pendingWork.push_back(work); }, isCurrent(stream));
}

template <typename T>
static hipError_t destroy(T *handle) {
  mock.destroy(handle);
  return hipSuccess;
}

hipError_t hipInit(unsigned flags) {
  return call(__func__, [] {}, flags == 0);
}

const char *hipGetErrorName(hipError_t error) {
  return error == hipErrorNoDevice ? "hipErrorNoDevice" : "hipError";
}

hipError_t hipDriverGetVersion(int *version) {
  return call(__func__, [&] { *version = 60'443'482; });
}

hipError_t hipGetDeviceCount(int *count) {
  return call(__func__, [&] { *count = std::size(gpus); });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  return call(__func__, [&] {
    *properties = {"Mock GPU"};
    (std::string(gpus[device].chip) += gpus[device].features)
        .copy(properties->gcnArchName, sizeof(properties->gcnArchName));
  });
}

hipError_t hipGetDevice(int *device) {
  *device = current;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  current = device;
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return call(
      __func__, [&] { *stream = mock.create<ihipStream_t>({current}); },
      flags == hipStreamNonBlocking);
}

hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }

int hipGetStreamDeviceId(hipStream_t stream) { return stream->device; }

hipError_t hipStreamSynchronize(hipStream_t stream) {
  mock.finishWork();
  return call(__func__, [] {}, isCurrent(stream));
}

hipError_t hipMalloc(void **address, size_t bytes) {
  hipError_t result =
      call(__func__, [&] { *address = mock.allocate(bytes); }, bytes > 0);
  return result == hipSuccess && !*address ? hipErrorOutOfMemory : result;
}

hipError_t hipFree(void *address) {
  mock.finishWork();
  mock.free(address);
  return hipSuccess;
}

hipError_t hipMemcpyHtoDAsync(void *to, void *from, size_t bytes,
                              hipStream_t stream) {
  return enqueue(__func__, stream,
                 [=] { sweep::simulator::copyIn(to, from, bytes); });
}

hipError_t hipMemcpyDtoHAsync(void *to, void *from, size_t bytes,
                              hipStream_t stream) {
  return enqueue(__func__, stream,
                 [=] { sweep::simulator::copyOut(to, from, bytes); });
}

hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *bytes, unsigned,
                               hipJitOption *, void **) {
  MockImage image(bytes, {.subgroupSize = gpus[current].waveSize,
                          .workgroupBytes = 64 << 10,
                          .flushesSubnormals = false});
  // As HIP 5 does.
  if (!image.runsOn(gpus[current].chip) ||
      image.text.find(gpus[current].chip) == std::string::npos)
    std::abort();
  return call(__func__,
              [&] { *module = mock.create<ihipModule_t>({current, image}); });
}

hipError_t hipModuleUnload(hipModule_t module) { return destroy(module); }

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module,
                                const char *name) {
  *function = &module->functions.emplace_back(module->device,
                                              module->image.findKernel(name));
  return call(
      __func__, [] {}, module->device == current && (*function)->kernel);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX,
                                 unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY,
                                 unsigned blockZ, unsigned sharedBytes,
                                 hipStream_t stream, void **params,
                                 void **extra) {
  bool fits = gridX > 0 && uint64_t{gridX} * blockX <= UINT32_MAX &&
              !sharedBytes && !params;
  auto launch = [&] {
    mock.launch(function->kernel,
                unpackArguments(extra, HIP_LAUNCH_PARAM_BUFFER_POINTER,
                                HIP_LAUNCH_PARAM_BUFFER_SIZE,
                                HIP_LAUNCH_PARAM_END),
                {gridX, gridY, gridZ, blockX, blockY, blockZ}, stream);
  };
  return call(__func__, launch,
              fits && function->device == current && isCurrent(stream));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return call(
      __func__, [&] { *event = mock.create<ihipEvent_t>(); },
      flags == hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return enqueue(__func__, stream, [=] { event->time = Clock::now(); });
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start,
                               hipEvent_t stop) {
  *milliseconds =
      std::chrono::duration<float, std::milli>(stop->time - start->time)
          .count();
  return call(__func__, [] {}, mock.pendingWork.empty());
}
