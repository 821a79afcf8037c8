//===- StreamDriver.cpp - Launches through CUDA or HIP --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Error.h"
#include "StreamApi.h"

#include <algorithm>
#include <optional>

using namespace sweep::rt;
using namespace sweep::rt::streams;

static sweep_status getStatus(Result failure) {
  return failure == errorOutOfMemory ? SWEEP_OUT_OF_MEMORY : SWEEP_DRIVER_ERROR;
}

void Api::check(Result result, const char *action, const char *subject) const {
  if (result != success)
    failAction(getStatus(result), action, subject, describe(result));
}

namespace {
/// Makes a scope current, and afterwards restores the caller's.
class CurrentScope {
public:
  CurrentScope(const Api &api, Scope scope)
      : api(api), entered(api.enter(scope)) {}
  CurrentScope(const CurrentScope &) = delete;
  ~CurrentScope() { api.leave(entered); }

private:
  const Api &api;
  Scope entered;
};

/// Gets its stream after construction, so that the destructor undoes what
/// succeeded.
class StreamDevice final : public Device {
public:
  /// Without a scope, it takes the one that the vendor's runtime uses too.
  StreamDevice(const Api &api, const Gpu &gpu, unsigned index,
               std::optional<Scope> given)
      : Device({api.traits.deviceType, static_cast<int>(index)}), api(api),
        gpu(gpu), scope(given ? *given : api.retain(gpu)),
        retainsScope(!given) {}

  ~StreamDevice() override {
    cleanUp([&] {
      for (Event event : {start, stop})
        if (event)
          api.destroyEvent(event);
      if (ownsStream)
        api.destroyStream(stream);
    });
    if (retainsScope)
      api.release(gpu);
  }

  void useStream(Stream given) { stream = given; }

  void createStream() {
    CurrentScope current = enter();
    api.check(api.createStream(&stream, streamNonBlocking), "create a stream");
    ownsStream = true;
  }

  void release(void *buffer) noexcept override {
    cleanUp([&] {
      api.synchronize(stream);
      api.free(reinterpret_cast<Address>(buffer));
    });
  }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    CurrentScope current = enter();
    Address to = reinterpret_cast<Address>(buffer) + offset;
    api.check(api.copyToDevice(to, from, bytes, stream), "copy to the GPU");
    waitForStream();
  }

  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    CurrentScope current = enter();
    Address from = reinterpret_cast<Address>(buffer) + offset;
    api.check(api.copyToHost(to, from, bytes, stream), "copy from the GPU");
    waitForStream();
  }

  void synchronize() override {
    CurrentScope current = enter();
    waitForStream();
  }

  std::unique_ptr<Program> load(const sweep_module &module) override;

  void startTimer() override {
    CurrentScope current = enter();
    for (Event *event : {&start, &stop})
      if (!*event)
        api.check(api.createEvent(event, 0), "create an event");
    api.check(api.recordEvent(start, stream), "start the timer");
  }

  double stopTimer() override {
    CurrentScope current = enter();
    api.check(api.recordEvent(stop, stream), "stop the timer");
    waitForStream();
    float milliseconds = 0;
    api.check(api.getElapsedTime(&milliseconds, start, stop), "read the timer");
    return milliseconds * 1e3;
  }

private:
  friend class StreamProgram;

  void *allocate(size_t bytes) override {
    CurrentScope current = enter();
    Address address = 0;
    api.check(api.allocate(&address, bytes), "allocate",
              (std::to_string(bytes) + " bytes on the GPU").c_str());
    return reinterpret_cast<void *>(address);
  }

  CurrentScope enter() const { return {api, scope}; }

  /// Releasing has nobody to report a failure to.
  template <typename Body>
  void cleanUp(Body &&body) const noexcept {
    guard([&] {
      CurrentScope current = enter();
      body();
    });
  }

  void waitForStream() const {
    api.check(api.synchronize(stream), "finish the GPU's work");
  }

  const Api &api;
  const Gpu &gpu;
  Scope scope;
  Stream stream = nullptr;
  Event start = nullptr;
  Event stop = nullptr;
  bool retainsScope;
  bool ownsStream = false;
};

class StreamProgram final : public Program {
public:
  explicit StreamProgram(const StreamDevice &device)
      : device(device), api(device.api) {}

  ~StreamProgram() override {
    if (handle)
      device.cleanUp([&] { api.unloadModule(handle); });
  }

  /// Looks up every kernel now: the driver may load one lazily, which a
  /// captured launch must not do.
  void load(const sweep_module &module) {
    CurrentScope current = device.enter();
    image.assign(static_cast<const char *>(module.image), module.image_bytes);
    handle = loadImage(module.target);
    functions.resize(module.num_kernels);
    for (uint32_t i = 0; i < module.num_kernels; ++i) {
      const char *name = module.kernels[i].name;
      api.check(api.getFunction(&functions[i], handle, name), "load kernel",
                name);
    }
  }

  void launch(const Launch &launch) override {
    launch.checkGroups(
        std::min(device.gpu.maxGroups,
                 device.gpu.maxThreads / launch.kernel.group_size));
    Launch::Arguments arguments;
    size_t bytes = launch.pack(arguments) * sizeof(uint64_t);
    auto key = [](uintptr_t number) {
      return reinterpret_cast<void *>(number);
    };
    void *extra[] = {key(launchBufferPointer), arguments.data(),
                     key(launchBufferSize), &bytes, key(api.traits.launchEnd)};

    CurrentScope current = device.enter();
    api.check(api.launch(functions[launch.kernelIndex], launch.groups, 1, 1,
                         launch.kernel.group_size, 1, 1,
                         /*sharedMemBytes=*/0, device.stream,
                         /*kernelParams=*/nullptr, extra),
              "launch kernel", launch.kernel.name);
  }

private:
  Module loadImage(const char *builtFor) const {
    char log[4096] = "";
    int options[] = {jitErrorLogBuffer, jitErrorLogBufferSizeBytes};
    void *values[] = {log, reinterpret_cast<void *>(sizeof(log) - 1)};
    Module loaded = nullptr;
    Result result = api.loadModule(&loaded, image.data(), std::size(options),
                                   options, values);
    if (result == success)
      return loaded;

    std::string reason = api.describe(result) + (*log ? "\n" : "") + log;
    const std::string &target = device.gpu.description.target;
    bool refused = result == errorInvalidImage ||
                   result == errorNoBinaryForGpu || result == errorInvalidPtx ||
                   result == errorInvalidSource;
    if (refused && target != builtFor)
      fail(SWEEP_INCOMPATIBLE,
           "the module was built for %s, but the GPU needs --target %s: %s",
           builtFor, target.c_str(), reason.c_str());
    if (result == errorUnsupportedPtxVersion)
      fail(SWEEP_INCOMPATIBLE, "the module needs a newer NVIDIA driver: %s",
           reason.c_str());
    fail(getStatus(result), "cannot load the module: %s", reason.c_str());
  }

  const StreamDevice &device;
  const Api &api;
  /// HIP does not promise to copy it.
  std::string image;
  Module handle = nullptr;
  std::vector<Function> functions;
};

std::unique_ptr<Program> StreamDevice::load(const sweep_module &module) {
  auto program = std::make_unique<StreamProgram>(*this);
  program->load(module);
  return program;
}

class StreamDriver final : public Driver {
public:
  explicit StreamDriver(std::unique_ptr<Api> given) : api(std::move(given)) {
    api->check(api->initialize(0), "initialize", api->traits.name);
    int count = 0;
    api->check(api->countDevices(&count), "count the GPUs");
    if (count == 0)
      fail(SWEEP_UNAVAILABLE, "%s finds no GPU", api->traits.name);
    for (int ordinal = 0; ordinal < count; ++ordinal)
      gpus.push_back(api->inspect(ordinal));
  }

  std::vector<DeviceDescription> describeDevices() const override {
    return listDescriptions(gpus);
  }

  bool accepts(unsigned index, std::string_view target) const override {
    return api->traits.triesOtherChips ||
           target == gpus[index].description.target;
  }

  std::unique_ptr<Device> open(unsigned index) const override {
    auto device =
        std::make_unique<StreamDevice>(*api, gpus[index], index, std::nullopt);
    device->createStream();
    return device;
  }

  std::unique_ptr<Device> wrap(unsigned index, void *handle) const override {
    auto *stream = static_cast<Stream>(handle);
    std::optional<Scope> scope;
    if (reinterpret_cast<uintptr_t>(stream) > streamPerThread) {
      auto [owner, gpu] = api->findOwner(stream);
      scope = owner;
      index = findByHandle(gpus, gpu);
    }
    auto device =
        std::make_unique<StreamDevice>(*api, gpus[index], index, scope);
    device->useStream(stream);
    return device;
  }

private:
  std::unique_ptr<Api> api;
  std::vector<Gpu> gpus;
};
} // namespace

std::unique_ptr<Driver> streams::createDriver(std::unique_ptr<Api> api) {
  return std::make_unique<StreamDriver>(std::move(api));
}
