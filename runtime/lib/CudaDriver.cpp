//===- CudaDriver.cpp - NVIDIA GPUs ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CudaApi.h"
#include "Device.h"
#include "Error.h"

#include <algorithm>

using namespace sweep::rt;
using namespace sweep::rt::cuda;

namespace {
struct Gpu {
  DeviceHandle handle;
  uint32_t maxGroups;
  DeviceDescription description;
};

/// Makes a context current, and afterwards restores the caller's.
class CurrentContext {
public:
  CurrentContext(const Api &api, ContextHandle context) : api(api) {
    api.check(api.cuCtxPushCurrent(context), "enter the CUDA context");
  }
  CurrentContext(const CurrentContext &) = delete;
  ~CurrentContext() {
    ContextHandle popped;
    api.cuCtxPopCurrent(&popped);
  }

private:
  const Api &api;
};

/// Set up in steps after construction, so that the destructor undoes those
/// that succeeded.
class CudaDevice final : public Device {
public:
  CudaDevice(const Api &api, const Gpu &gpu, unsigned index)
      : Device({kDLCUDA, static_cast<int>(index)}), api(api), gpu(gpu) {}

  ~CudaDevice() override {
    if (context)
      cleanUp([&] {
        for (Event event : {start, stop})
          if (event)
            api.cuEventDestroy(event);
        if (ownsStream)
          api.cuStreamDestroy(stream);
      });
    if (retainsPrimary)
      api.cuDevicePrimaryCtxRelease(gpu.handle);
  }

  /// Null selects the primary context, which the CUDA runtime uses too.
  void useContext(ContextHandle given) {
    if (!given) {
      api.check(api.cuDevicePrimaryCtxRetain(&given, gpu.handle),
                "create a CUDA context");
      retainsPrimary = true;
    }
    context = given;
  }

  void useStream(Stream given) { stream = given; }

  void createStream() {
    CurrentContext current = enter();
    api.check(api.cuStreamCreate(&stream, streamNonBlocking),
              "create a CUDA stream");
    ownsStream = true;
  }

  void release(void *buffer) noexcept override {
    cleanUp([&] {
      api.cuStreamSynchronize(stream);
      api.cuMemFree(reinterpret_cast<Address>(buffer));
    });
  }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    CurrentContext current = enter();
    Address to = reinterpret_cast<Address>(buffer) + offset;
    api.check(api.cuMemcpyHtoDAsync(to, from, bytes, stream),
              "copy to the GPU");
    waitForStream();
  }

  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    CurrentContext current = enter();
    Address from = reinterpret_cast<Address>(buffer) + offset;
    api.check(api.cuMemcpyDtoHAsync(to, from, bytes, stream),
              "copy from the GPU");
    waitForStream();
  }

  void synchronize() override {
    CurrentContext current = enter();
    waitForStream();
  }

  std::unique_ptr<Program> load(const sweep_module &module) override;

  void startTimer() override {
    CurrentContext current = enter();
    for (Event *event : {&start, &stop})
      if (!*event)
        api.check(api.cuEventCreate(event, 0), "create a CUDA event");
    api.check(api.cuEventRecord(start, stream), "start the timer");
  }

  double stopTimer() override {
    CurrentContext current = enter();
    api.check(api.cuEventRecord(stop, stream), "stop the timer");
    waitForStream();
    float milliseconds = 0;
    api.check(api.cuEventElapsedTime(&milliseconds, start, stop),
              "read the timer");
    return milliseconds * 1e3;
  }

private:
  friend class CudaProgram;

  void *allocate(size_t bytes) override {
    CurrentContext current = enter();
    Address address = 0;
    api.check(api.cuMemAlloc(&address, bytes), "allocate",
              (std::to_string(bytes) + " bytes on the GPU").c_str());
    return reinterpret_cast<void *>(address);
  }

  CurrentContext enter() const { return {api, context}; }

  /// Releasing has nobody to report a failure to.
  template <typename Body>
  void cleanUp(Body &&body) const noexcept {
    guard([&] {
      CurrentContext current = enter();
      body();
    });
  }

  void waitForStream() const {
    api.check(api.cuStreamSynchronize(stream), "finish the GPU's work");
  }

  const Api &api;
  const Gpu &gpu;
  ContextHandle context = nullptr;
  Stream stream = nullptr;
  Event start = nullptr;
  Event stop = nullptr;
  bool retainsPrimary = false;
  bool ownsStream = false;
};

class CudaProgram final : public Program {
public:
  explicit CudaProgram(const CudaDevice &device)
      : device(device), api(device.api) {}

  ~CudaProgram() override {
    if (handle)
      device.cleanUp([&] { api.cuModuleUnload(handle); });
  }

  /// Looks up every kernel now: the driver may load one lazily, which a
  /// captured launch must not do.
  void load(const sweep_module &module) {
    CurrentContext current = device.enter();
    handle = loadImage(module);
    functions.resize(module.num_kernels);
    for (uint32_t i = 0; i < module.num_kernels; ++i) {
      const char *name = module.kernels[i].name;
      api.check(api.cuModuleGetFunction(&functions[i], handle, name),
                "load kernel", name);
    }
  }

  void launch(const Launch &launch) override {
    if (launch.groups > device.gpu.maxGroups)
      fail(SWEEP_INVALID_ARGUMENT,
           "kernel '%s' needs %u workgroups, but the GPU's limit is %u",
           launch.kernel.name, launch.groups, device.gpu.maxGroups);
    Launch::Arguments arguments;
    std::array<void *, SWEEP_MAX_KERNEL_WORDS> pointers;
    for (uint32_t i = 0, count = launch.pack(arguments); i < count; ++i)
      pointers[i] = &arguments[i];
    CurrentContext current = device.enter();
    api.check(api.cuLaunchKernel(functions[launch.kernelIndex], launch.groups,
                                 1, 1, launch.kernel.group_size, 1, 1,
                                 /*sharedMemBytes=*/0, device.stream,
                                 pointers.data(), /*extra=*/nullptr),
              "launch kernel", launch.kernel.name);
  }

private:
  /// The driver knows which chips an image runs on, so it is tried even if the
  /// targets differ.
  Module loadImage(const sweep_module &module) const {
    char log[4096] = "";
    int options[] = {jitErrorLogBuffer, jitErrorLogBufferSizeBytes};
    void *values[] = {log, reinterpret_cast<void *>(sizeof(log) - 1)};
    Module loaded = nullptr;
    Result result = api.cuModuleLoadDataEx(&loaded, module.image,
                                           std::size(options), options, values);
    if (result == success)
      return loaded;

    std::string reason = api.describe(result) + (*log ? "\n" : "") + log;
    const std::string &target = device.gpu.description.target;
    bool refused = result == errorInvalidImage ||
                   result == errorNoBinaryForGpu || result == errorInvalidPtx ||
                   result == errorInvalidSource;
    if (refused && target != module.target)
      fail(SWEEP_INCOMPATIBLE,
           "the module was built for %s, but the GPU needs --target %s: %s",
           module.target, target.c_str(), reason.c_str());
    if (result == errorUnsupportedPtxVersion)
      fail(SWEEP_INCOMPATIBLE, "the module needs a newer NVIDIA driver: %s",
           reason.c_str());
    fail(getStatus(result), "cannot load the module: %s", reason.c_str());
  }

  const CudaDevice &device;
  const Api &api;
  Module handle = nullptr;
  std::vector<Function> functions;
};

std::unique_ptr<Program> CudaDevice::load(const sweep_module &module) {
  auto program = std::make_unique<CudaProgram>(*this);
  program->load(module);
  return program;
}

class CudaDriver final : public Driver {
public:
  CudaDriver() {
    api.check(api.cuInit(0), "initialize CUDA");
    int count = 0;
    api.check(api.cuDeviceGetCount(&count), "count the GPUs");
    if (count == 0)
      fail(SWEEP_UNAVAILABLE, "NVIDIA's driver finds no GPU");
    for (int ordinal = 0; ordinal < count; ++ordinal)
      gpus.push_back(inspect(ordinal));
  }

  std::vector<DeviceDescription> describeDevices() const override {
    std::vector<DeviceDescription> descriptions;
    descriptions.reserve(gpus.size());
    for (const Gpu &gpu : gpus)
      descriptions.push_back(gpu.description);
    return descriptions;
  }

  std::unique_ptr<Device> open(unsigned index) const override {
    auto device = std::make_unique<CudaDevice>(api, gpus[index], index);
    device->useContext(nullptr);
    device->createStream();
    return device;
  }

  std::unique_ptr<Device> wrap(unsigned index, void *handle) const override {
    auto *stream = static_cast<Stream>(handle);
    ContextHandle context = nullptr;
    if (reinterpret_cast<uintptr_t>(stream) > streamPerThread) {
      api.check(api.cuStreamGetCtx(stream, &context),
                "find the stream's context");
      index = findGpu(context);
    }
    auto device = std::make_unique<CudaDevice>(api, gpus[index], index);
    device->useContext(context);
    device->useStream(stream);
    return device;
  }

private:
  Gpu inspect(int ordinal) const {
    auto check = [&](Result result) { api.check(result, "query a GPU"); };
    DeviceHandle handle = 0;
    check(api.cuDeviceGet(&handle, ordinal));
    auto get = [&](int attribute) {
      int value = 0;
      check(api.cuDeviceGetAttribute(&value, attribute, handle));
      return value;
    };
    char name[256] = "";
    check(api.cuDeviceGetName(name, sizeof(name) - 1, handle));
    int version = 0;
    check(api.cuDriverGetVersion(&version));
    int chip = get(attributeComputeCapabilityMajor) * 10 +
               get(attributeComputeCapabilityMinor);
    return {handle,
            static_cast<uint32_t>(get(attributeMaxGridDimX)),
            {Preference::NativeGpu, "cuda:sm_" + std::to_string(chip),
             std::string(name) + ", CUDA " + std::to_string(version / 1000) +
                 "." + std::to_string(version % 1000 / 10)}};
  }

  unsigned findGpu(ContextHandle context) const {
    CurrentContext current(api, context);
    DeviceHandle handle = 0;
    api.check(api.cuCtxGetDevice(&handle), "find the stream's GPU");
    auto found = std::ranges::find(gpus, handle, &Gpu::handle);
    if (found == gpus.end())
      fail(SWEEP_INVALID_ARGUMENT, "the stream belongs to no listed GPU");
    return found - gpus.begin();
  }

  Api api;
  std::vector<Gpu> gpus;
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createCudaDriver() {
  return std::make_unique<CudaDriver>();
}
