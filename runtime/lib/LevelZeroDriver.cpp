//===- LevelZeroDriver.cpp - Launches SPIR-V on Intel's GPUs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Error.h"
#include "LevelZeroApi.h"
#include "SubgroupSizes.h"

using namespace sweep::rt;
using namespace sweep::rt::ze;

namespace {
struct Gpu {
  ze_driver_handle_t driver;
  ze_device_handle_t handle;
  ze_device_properties_t general = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, .type = ZE_DEVICE_TYPE_GPU};
  ze_device_compute_properties_t compute = {
      ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  ze_device_module_properties_t modules = {
      ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  SubgroupSizes subgroups = {};
  DeviceDescription description = {};
};

/// An immediate command list. Its commands may overlap, so a barrier precedes
/// each.
struct Queue {
  ze_command_list_handle_t next() const {
    Api::check(api.zeCommandListAppendBarrier(list, nullptr, 0, nullptr),
               "order the GPU's work");
    return list;
  }

  const Api &api;
  const Gpu &gpu;
  ze_context_handle_t context;
  ze_command_list_handle_t list;
};

class LevelZeroProgram final : public Program {
public:
  LevelZeroProgram(const Queue &queue, const sweep_module &module)
      : queue(queue), api(queue.api), handle(build(module)) {
    for (uint32_t i = 0; i < module.num_kernels; ++i)
      kernels.push_back(loadKernel(module.kernels[i]));
  }

  /// The offset is part of the address, which tells the driver what memory the
  /// kernel uses.
  void launch(const Launch &launch) override {
    launch.checkGroups(queue.gpu.compute.maxGroupCountX);
    ze_kernel_handle_t kernel = kernels[launch.kernelIndex].get();
    uint32_t position = 0;
    auto pass = [&](uint64_t word) {
      Api::check(
          api.zeKernelSetArgumentValue(kernel, position++, sizeof(word), &word),
          "pass an argument to kernel", launch.kernel.name);
    };
    Launch::Arguments arguments;
    for (uint32_t i = 0, count = launch.pack(arguments); i < count; ++i) {
      pass(arguments[i]);
      if (i < launch.kernel.num_buffers)
        pass(0);
    }
    ze_group_count_t groups = {launch.groups, 1, 1};
    Api::check(api.zeCommandListAppendLaunchKernel(
                   queue.next(), kernel, &groups, nullptr, 0, nullptr),
               "launch kernel", launch.kernel.name);
  }

private:
  Owned<ze_module_handle_t> build(const sweep_module &module) const {
    // Otherwise an offset has 32 bits, and may not be negative.
    std::string flags = "-ze-opt-greater-than-4GB-buffer-required";
    if (queue.gpu.modules.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT)
      flags += " -ze-fp32-correctly-rounded-divide-sqrt";
    ze_module_desc_t source = {ZE_STRUCTURE_TYPE_MODULE_DESC,
                               nullptr,
                               ZE_MODULE_FORMAT_IL_SPIRV,
                               module.image_bytes,
                               static_cast<const uint8_t *>(module.image),
                               flags.c_str(),
                               nullptr};
    ze_module_handle_t built = nullptr;
    ze_module_build_log_handle_t rawLog = nullptr;
    ze_result_t result = api.zeModuleCreate(queue.context, queue.gpu.handle,
                                            &source, &built, &rawLog);
    Owned<ze_module_build_log_handle_t> log(rawLog,
                                            api.zeModuleBuildLogDestroy);
    if (result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE && log) {
      size_t bytes = 0;
      api.zeModuleBuildLogGetString(log.get(), &bytes, nullptr);
      std::string text(bytes, '\0');
      api.zeModuleBuildLogGetString(log.get(), &bytes, text.data());
      fail(SWEEP_DRIVER_ERROR, "cannot build the module:\n%s", text.c_str());
    }
    Api::check(result, "build the module");
    return {built, api.zeModuleDestroy};
  }

  Owned<ze_kernel_handle_t> loadKernel(const sweep_kernel &wanted) const {
    ze_kernel_desc_t name = {ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0,
                             wanted.name};
    auto kernel = make(
        api.zeKernelDestroy, "load kernel",
        [&](auto *made) {
          return api.zeKernelCreate(handle.get(), &name, made);
        },
        wanted.name);
    ze_kernel_properties_t needs = {ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    Api::check(api.zeKernelGetProperties(kernel.get(), &needs), "query kernel",
               wanted.name);
    const ze_device_compute_properties_t &limits = queue.gpu.compute;
    if (wanted.group_size > limits.maxGroupSizeX ||
        needs.localMemSize > limits.maxSharedLocalMemory)
      fail(SWEEP_INCOMPATIBLE,
           "kernel '%s' needs workgroups of %u threads and %u bytes, but the "
           "GPU's limits are %u and %u",
           wanted.name, wanted.group_size, needs.localMemSize,
           limits.maxGroupSizeX, limits.maxSharedLocalMemory);
    Api::check(api.zeKernelSetGroupSize(kernel.get(), wanted.group_size, 1, 1),
               "set the workgroup size of kernel", wanted.name);
    return kernel;
  }

  const Queue &queue;
  const Api &api;
  Owned<ze_module_handle_t> handle;
  std::vector<Owned<ze_kernel_handle_t>> kernels;
};

class LevelZeroDevice final : public Device {
public:
  /// The owners are null for the caller's command list.
  LevelZeroDevice(unsigned index, const Queue &given,
                  Owned<ze_context_handle_t> context,
                  Owned<ze_command_list_handle_t> list)
      : Device({static_cast<DLDeviceType>(SWEEP_DL_ONEAPI),
                static_cast<int>(index)}),
        queue(given), api(given.api), context(std::move(context)),
        list(std::move(list)), pool(createPool()), finished(createEvent()) {}

  ~LevelZeroDevice() override { timestamps.reset(); }

  void release(void *buffer) noexcept override {
    guard([&] { synchronize(); });
    api.zeMemFree(queue.context, buffer);
  }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    copy(static_cast<char *>(buffer) + offset, from, bytes);
  }
  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    copy(to, static_cast<char *>(buffer) + offset, bytes);
  }

  void synchronize() override {
    auto check = [](ze_result_t result) {
      Api::check(result, "finish the GPU's work");
    };
    check(api.zeEventHostReset(finished.get()));
    check(
        api.zeCommandListAppendBarrier(queue.list, finished.get(), 0, nullptr));
    check(api.zeEventHostSynchronize(finished.get(), UINT64_MAX));
  }

  std::unique_ptr<Program> load(const sweep_module &module) override {
    return std::make_unique<LevelZeroProgram>(queue, module);
  }

  void startTimer() override {
    if (!timestamps)
      timestamps = createBuffer(2 * sizeof(uint64_t));
    stamp(0);
  }

  double stopTimer() override {
    stamp(1);
    uint64_t ticks[2];
    read(timestamps.get(), 0, ticks, sizeof(ticks));
    uint64_t valid = UINT64_MAX >> (64 - queue.gpu.general.timestampValidBits);
    return static_cast<double>((ticks[1] - ticks[0]) & valid) *
           queue.gpu.general.timerResolution / 1e3;
  }

private:
  void *allocate(size_t bytes) override {
    ze_relaxed_allocation_limits_exp_desc_t unlimited = {
        ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
        ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    ze_device_mem_alloc_desc_t kind = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    if (bytes > queue.gpu.general.maxMemAllocSize)
      kind.pNext = &unlimited;
    void *buffer = nullptr;
    Api::check(api.zeMemAllocDevice(queue.context, &kind, bytes,
                                    bufferAlignment, queue.gpu.handle, &buffer),
               "allocate",
               (std::to_string(bytes) + " bytes on the GPU").c_str());
    return buffer;
  }

  Owned<ze_event_pool_handle_t> createPool() const {
    ze_event_pool_desc_t kind = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                 ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    ze_device_handle_t device = queue.gpu.handle;
    return make(api.zeEventPoolDestroy, "create an event", [&](auto *made) {
      return api.zeEventPoolCreate(queue.context, &kind, 1, &device, made);
    });
  }

  Owned<ze_event_handle_t> createEvent() const {
    ze_event_desc_t kind = {ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, 0,
                            ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
    return make(api.zeEventDestroy, "create an event", [&](auto *made) {
      return api.zeEventCreate(pool.get(), &kind, made);
    });
  }

  void copy(void *to, const void *from, size_t bytes) {
    Api::check(api.zeCommandListAppendMemoryCopy(queue.next(), to, from, bytes,
                                                 nullptr, 0, nullptr),
               "copy to or from the GPU");
    synchronize();
  }

  void stamp(int slot) {
    Api::check(api.zeCommandListAppendWriteGlobalTimestamp(
                   queue.next(),
                   static_cast<uint64_t *>(timestamps.get()) + slot, nullptr, 0,
                   nullptr),
               "read the GPU's clock");
  }

  Queue queue;
  const Api &api;
  Owned<ze_context_handle_t> context;
  Owned<ze_command_list_handle_t> list;
  Owned<ze_event_pool_handle_t> pool;
  Owned<ze_event_handle_t> finished;
  Buffer timestamps;
};

class LevelZeroDriver final : public Driver {
public:
  LevelZeroDriver() {
    Api::check(api.zeInit(ZE_INIT_FLAG_GPU_ONLY), "initialize Level Zero");
    for (ze_driver_handle_t driver :
         getList<ze_driver_handle_t>({}, api.zeDriverGet))
      for (ze_device_handle_t handle :
           getList<ze_device_handle_t>({}, api.zeDeviceGet, driver))
        gpus.push_back(inspect(driver, handle));
    if (gpus.empty())
      fail(SWEEP_UNAVAILABLE, "Level Zero finds no GPU");
  }

  std::vector<DeviceDescription> describeDevices() const override {
    return listDescriptions(gpus);
  }

  bool accepts(unsigned index, std::string_view target) const override {
    return gpus[index].subgroups.accepts(target);
  }

  std::unique_ptr<Device> open(unsigned index) const override {
    const Gpu &gpu = gpus[index];
    ze_context_desc_t plain = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    auto context = make(api.zeContextDestroy, "create a Level Zero context",
                        [&](auto *made) {
                          return api.zeContextCreate(gpu.driver, &plain, made);
                        });
    ze_command_queue_desc_t kind = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    kind.ordinal = findComputeEngines(gpu);
    kind.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
    auto list = make(api.zeCommandListDestroy, "create a command list",
                     [&](auto *made) {
                       return api.zeCommandListCreateImmediate(
                           context.get(), gpu.handle, &kind, made);
                     });
    Queue queue = {api, gpu, context.get(), list.get()};
    return std::make_unique<LevelZeroDevice>(index, queue, std::move(context),
                                             std::move(list));
  }

  std::unique_ptr<Device> wrap(unsigned, void *stream) const override {
    auto *list = static_cast<ze_command_list_handle_t>(stream);
    if (!list)
      fail(SWEEP_INVALID_ARGUMENT, "the command list is null");
    auto [context, handle] = api.findOwner(list);
    unsigned index = findByHandle(gpus, handle);
    return std::make_unique<LevelZeroDevice>(
        index, Queue{api, gpus[index], context, list},
        Owned<ze_context_handle_t>(nullptr, nullptr),
        Owned<ze_command_list_handle_t>(nullptr, nullptr));
  }

private:
  template <typename T, typename Get, typename... Keys>
  static std::vector<T> getList(T blank, Get get, Keys... keys) {
    uint32_t count = 0;
    Api::check(get(keys..., &count, nullptr), "query a GPU");
    std::vector<T> list(count, blank);
    Api::check(get(keys..., &count, list.data()), "query a GPU");
    return list;
  }

  Gpu inspect(ze_driver_handle_t driver, ze_device_handle_t handle) const {
    Gpu gpu = {driver, handle};
    Api::check(api.zeDeviceGetProperties(handle, &gpu.general), "query a GPU");
    Api::check(api.zeDeviceGetComputeProperties(handle, &gpu.compute),
               "query a GPU");
    Api::check(api.zeDeviceGetModuleProperties(handle, &gpu.modules),
               "query a GPU");
    gpu.subgroups.sizes.assign(gpu.compute.subGroupSizes,
                               gpu.compute.subGroupSizes +
                                   gpu.compute.numSubGroupSizes);
    gpu.description = gpu.subgroups.describe(
        Preference::NativeGpu, std::string(gpu.general.name) + ", Level Zero");
    return gpu;
  }

  uint32_t findComputeEngines(const Gpu &gpu) const {
    auto groups = getList<ze_command_queue_group_properties_t>(
        {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES},
        api.zeDeviceGetCommandQueueGroupProperties, gpu.handle);
    for (uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal)
      if (groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
        return ordinal;
    fail(SWEEP_UNAVAILABLE, "%s runs no kernels", gpu.general.name);
  }

  Api api;
  std::vector<Gpu> gpus;
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createLevelZeroDriver() {
  return std::make_unique<LevelZeroDriver>();
}
