//===- MetalDriver.cpp - Launches on Apple's GPUs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Error.h"
#include "MetalApi.h"

#include <cstring>
#include <deque>

using namespace sweep::rt;
using namespace sweep::rt::metal;
using Owned = Api::Owned;

constexpr size_t subgroupSize = 32;
constexpr size_t storageModeShared = 0;
constexpr size_t statusCompleted = 4, statusError = 5;

namespace {
/// Metal orders the command buffers of a queue by the buffers that they use.
class Queue {
public:
  Queue(const Api &api, Owned handle) : api(api), handle(std::move(handle)) {}

  /// `encode` is given a new command buffer.
  template <typename Encode>
  void submit(Encode encode) {
    Api::Pool pool = api.openPool();
    while (!pending.empty() && getStatus() == statusCompleted)
      pending.pop_front();
    Id commands = api.send(handle.get(), "commandBuffer");
    if (!commands)
      fail(SWEEP_DRIVER_ERROR, "cannot create a command buffer");
    encode(commands);
    pending.push_back(api.retain(commands));
    api.send<void>(commands, "commit");
  }

  void synchronize() {
    // An empty command buffer follows the caller's own too.
    submit([](Id) {});
    Api::Pool pool = api.openPool();
    std::string failure;
    for (; !pending.empty(); pending.pop_front()) {
      api.send<void>(pending.front().get(), "waitUntilCompleted");
      if (getStatus() == statusError && failure.empty())
        failure = api.getText(api.send(pending.front().get(), "error"),
                              "localizedDescription");
    }
    if (!failure.empty())
      failAction(SWEEP_DRIVER_ERROR, "finish the GPU's work", "", failure);
  }

private:
  size_t getStatus() const {
    return api.send<size_t>(pending.front().get(), "status");
  }

  const Api &api;
  Owned handle;
  /// Those that may still fail, or have.
  std::deque<Owned> pending;
};

class MetalProgram final : public Program {
public:
  MetalProgram(const Api &api, Id gpu, Queue &queue, const sweep_module &module)
      : api(api), gpu(gpu), queue(queue) {
    Api::Pool pool = api.openPool();
    Owned library = create("newLibraryWithData:error:",
                           api.copyBytes(module.image, module.image_bytes),
                           "load the module");
    for (uint32_t i = 0; i < module.num_kernels; ++i)
      pipelines.push_back(loadKernel(library.get(), module.kernels[i]));
  }

  /// The offsets travel with the words, since Metal's own must be aligned.
  void launch(const Launch &launch) override {
    size_t buffers = launch.kernel.num_buffers;
    Launch::Arguments words;
    size_t count = launch.pack(words);
    for (size_t slot = 0; slot < buffers; ++slot)
      words[slot] = launch.buffers[slot].byte_offset;

    queue.submit([&](Id commands) {
      Id encoder = api.send(commands, "computeCommandEncoder");
      if (!encoder)
        fail(SWEEP_DRIVER_ERROR, "cannot encode kernel %s", launch.kernel.name);
      api.send<void>(encoder, "setComputePipelineState:",
                     pipelines[launch.kernelIndex].get());
      for (size_t slot = 0; slot < buffers; ++slot)
        api.send<void>(encoder, "setBuffer:offset:atIndex:",
                       static_cast<Id>(launch.buffers[slot].data), size_t{0},
                       slot);
      api.send<void>(encoder, "setBytes:length:atIndex:", words.data(),
                     count * sizeof(uint64_t), buffers);
      api.send<void>(encoder, "dispatchThreadgroups:threadsPerThreadgroup:",
                     Size{launch.groups, 1, 1},
                     Size{launch.kernel.group_size, 1, 1});
      api.send<void>(encoder, "endEncoding");
    });
  }

private:
  Owned create(const char *selector, const Owned &source, const char *action,
               const char *subject = "") const {
    Id error = nullptr;
    Owned made = api.adopt(api.send(gpu, selector, source.get(), &error));
    if (!made)
      failAction(SWEEP_DRIVER_ERROR, action, subject,
                 api.getText(error, "localizedDescription"));
    return made;
  }

  Owned loadKernel(Id library, const sweep_kernel &kernel) const {
    Owned function = api.adopt(
        api.send(library, "newFunctionWithName:", api.makeString(kernel.name)));
    if (!function)
      fail(SWEEP_DRIVER_ERROR, "the module has no kernel '%s'", kernel.name);
    Owned pipeline =
        create("newComputePipelineStateWithFunction:error:", function,
               "load kernel", kernel.name);
    auto lanes = api.send<size_t>(pipeline.get(), "threadExecutionWidth");
    auto threads =
        api.send<size_t>(pipeline.get(), "maxTotalThreadsPerThreadgroup");
    if (lanes != subgroupSize || threads < kernel.group_size)
      fail(SWEEP_INCOMPATIBLE,
           "kernel '%s' needs %u threads in SIMD-groups of %zu, but the GPU "
           "offers %zu in groups of %zu",
           kernel.name, kernel.group_size, subgroupSize, threads, lanes);
    return pipeline;
  }

  const Api &api;
  Id gpu;
  Queue &queue;
  std::vector<Owned> pipelines;
};

class MetalDevice final : public Device {
public:
  MetalDevice(const Api &api, Id gpu, unsigned index, Owned queue)
      : Device({kDLMetal, static_cast<int>(index)}), api(api), gpu(gpu),
        queue(api, std::move(queue)) {}

  /// A command buffer retains the buffers that it uses.
  void release(void *buffer) noexcept override {
    api.send<void>(static_cast<Id>(buffer), "release");
  }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    std::memcpy(map(buffer) + offset, from, bytes);
  }
  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    std::memcpy(to, map(buffer) + offset, bytes);
  }
  void synchronize() override { queue.synchronize(); }

  std::unique_ptr<Program> load(const sweep_module &module) override {
    return std::make_unique<MetalProgram>(api, gpu, queue, module);
  }

private:
  void *allocate(size_t bytes) override {
    Id buffer = nullptr;
    if (bytes <= api.send<size_t>(gpu, "maxBufferLength"))
      buffer = api.send(gpu, "newBufferWithLength:options:", bytes,
                        storageModeShared);
    if (!buffer)
      fail(SWEEP_OUT_OF_MEMORY, "cannot allocate %zu bytes on the GPU", bytes);
    return buffer;
  }

  char *map(void *buffer) {
    if (api.send<size_t>(static_cast<Id>(buffer), "storageMode") !=
        storageModeShared)
      fail(SWEEP_INVALID_ARGUMENT,
           "the host reaches only a buffer in MTLStorageModeShared");
    synchronize();
    return api.send<char *>(static_cast<Id>(buffer), "contents");
  }

  const Api &api;
  Id gpu;
  Queue queue;
};

class MetalDriver final : public Driver {
public:
  MetalDriver() : all(api.listDevices()) {
    Api::Pool pool = api.openPool();
    for (size_t index = 0; index < api.send<size_t>(all.get(), "count");
         ++index) {
      Id gpu = api.send(all.get(), "objectAtIndex:", index);
      gpus.push_back(
          {gpu, {Preference::NativeGpu, "metal", api.getText(gpu, "name")}});
    }
    if (gpus.empty())
      fail(SWEEP_UNAVAILABLE, "Metal finds no GPU");
  }

  std::vector<DeviceDescription> describeDevices() const override {
    return listDescriptions(gpus);
  }

  std::unique_ptr<Device> open(unsigned index) const override {
    Owned queue = api.adopt(api.send(gpus[index].handle, "newCommandQueue"));
    if (!queue)
      fail(SWEEP_DRIVER_ERROR, "cannot create a command queue");
    return std::make_unique<MetalDevice>(api, gpus[index].handle, index,
                                         std::move(queue));
  }

  std::unique_ptr<Device> wrap(unsigned, void *stream) const override {
    auto *queue = static_cast<Id>(stream);
    if (!queue)
      fail(SWEEP_INVALID_ARGUMENT, "the command queue is null");
    Api::Pool pool = api.openPool();
    unsigned index = findByHandle(gpus, api.send(queue, "device"));
    return std::make_unique<MetalDevice>(api, gpus[index].handle, index,
                                         api.retain(queue));
  }

private:
  struct Gpu {
    Id handle;
    DeviceDescription description;
  };

  Api api;
  /// Keeps the GPUs alive.
  Owned all;
  std::vector<Gpu> gpus;
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createMetalDriver() {
  return std::make_unique<MetalDriver>();
}
