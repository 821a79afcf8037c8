//===- MockLevelZero.cpp - A stand-in for Intel's driver ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Its GPUs differ in their subgroup sizes. Commands with no barrier between
// them run in reverse. It knows only the affine kernel, whose image is
// "affine"; in "greedy" that kernel needs too much workgroup memory.
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include <level_zero/ze_api.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <utility>

using namespace sweep::test;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct _ze_driver_handle_t {};
struct _ze_device_handle_t {
  std::vector<uint32_t> subgroupSizes;
};
struct _ze_context_handle_t {};
struct _ze_command_list_handle_t {
  ze_context_handle_t context;
  ze_device_handle_t device;
};
struct _ze_event_pool_handle_t {};
struct _ze_event_handle_t {
  bool isSignalled;
};
struct _ze_module_build_log_handle_t {};
struct _ze_module_handle_t {
  std::string image;
};
struct _ze_kernel_handle_t {
  bool isGreedy;
  std::vector<unsigned> groupSize = {};
  std::map<uint32_t, uint64_t> arguments = {};
};
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

constexpr uint32_t kComputeEngines = 1, kNanosecondsPerTick = 52,
                   kTimestampBits = 36;
constexpr size_t kMaxAllocation = 1 << 24;

static MockDriver &mock = getMock();
static _ze_driver_handle_t driver;
static _ze_device_handle_t gpus[] = {{{8, 16, 32}}, {{32}}, {{8}}, {{64}}};
static bool initialized = false;
/// The first pending command since the latest barrier.
static size_t afterBarrier = 0;

template <typename Body>
static ze_result_t call(std::string_view name, Body body, bool isValid = true) {
  if (int failure = mock.log(name))
    return static_cast<ze_result_t>(failure);
  if (!initialized || !isValid)
    return initialized ? ZE_RESULT_ERROR_INVALID_ARGUMENT
                       : ZE_RESULT_ERROR_UNINITIALIZED;
  body();
  return ZE_RESULT_SUCCESS;
}

template <typename T>
static ze_result_t create(std::string_view name, bool isValid, T **handle,
                          T object = {}) {
  return call(name, [&] { *handle = mock.create(object); }, isValid);
}

template <typename T>
static ze_result_t destroy(T *handle) {
  mock.destroy(handle);
  return ZE_RESULT_SUCCESS;
}

static void closeBatch() {
  std::reverse(mock.pendingWork.begin() + afterBarrier, mock.pendingWork.end());
  afterBarrier = mock.pendingWork.size();
}

ze_result_t zeInit(ze_init_flags_t flags) {
  initialized = flags == ZE_INIT_FLAG_GPU_ONLY;
  return call(__func__, [] {});
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  return call(__func__, [&] {
    *count = 1;
    if (drivers)
      *drivers = &driver;
  });
}

ze_result_t zeDeviceGet(ze_driver_handle_t, uint32_t *count,
                        ze_device_handle_t *devices) {
  return call(__func__, [&] {
    *count = std::size(gpus);
    for (uint32_t i = 0; devices && i < *count; ++i)
      devices[i] = &gpus[i];
  });
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t,
                                  ze_device_properties_t *out) {
  auto fill = [&] {
    std::strncpy(out->name, "Mock GPU", sizeof(out->name));
    out->maxMemAllocSize = kMaxAllocation;
    out->timerResolution = kNanosecondsPerTick;
    out->timestampValidBits = kTimestampBits;
  };
  return call(__func__, fill,
              out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t gpu,
                                         ze_device_compute_properties_t *out) {
  auto fill = [&] {
    out->maxGroupSizeX = 256;
    out->maxGroupCountX = 1 << 30;
    out->maxSharedLocalMemory = 64 << 10;
    out->numSubGroupSizes = gpu->subgroupSizes.size();
    std::ranges::copy(gpu->subgroupSizes, out->subGroupSizes);
  };
  return call(__func__, fill,
              out->stype == ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t,
                                        ze_device_module_properties_t *out) {
  return call(
      __func__, [&] { out->fp32flags = ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT; },
      out->stype == ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(
    ze_device_handle_t, uint32_t *count,
    ze_command_queue_group_properties_t *groups) {
  return call(__func__, [&] {
    *count = 2;
    if (!groups)
      return;
    groups[0].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    groups[kComputeEngines].flags =
        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  });
}

ze_result_t zeContextCreate(ze_driver_handle_t, const ze_context_desc_t *kind,
                            ze_context_handle_t *context) {
  return create(__func__, kind->stype == ZE_STRUCTURE_TYPE_CONTEXT_DESC,
                context);
}

ze_result_t zeContextDestroy(ze_context_handle_t context) {
  return destroy(context);
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context,
                                         ze_device_handle_t gpu,
                                         const ze_command_queue_desc_t *kind,
                                         ze_command_list_handle_t *list) {
  return create(__func__,
                kind->stype == ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC &&
                    kind->ordinal == kComputeEngines,
                list, {context, gpu});
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) {
  return destroy(list);
}

extern "C" ze_result_t
zeCommandListGetContextHandle(ze_command_list_handle_t list,
                              ze_context_handle_t *context) {
  return call(__func__, [&] { *context = list->context; });
}

extern "C" ze_result_t
zeCommandListGetDeviceHandle(ze_command_list_handle_t list,
                             ze_device_handle_t *gpu) {
  return call(__func__, [&] { *gpu = list->device; });
}

ze_result_t zeEventPoolCreate(ze_context_handle_t,
                              const ze_event_pool_desc_t *kind, uint32_t,
                              ze_device_handle_t *,
                              ze_event_pool_handle_t *pool) {
  return create(__func__,
                kind->stype == ZE_STRUCTURE_TYPE_EVENT_POOL_DESC &&
                    kind->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE &&
                    kind->count > 0,
                pool);
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool) {
  return destroy(pool);
}

ze_result_t zeEventCreate(ze_event_pool_handle_t, const ze_event_desc_t *kind,
                          ze_event_handle_t *event) {
  return create(__func__,
                kind->stype == ZE_STRUCTURE_TYPE_EVENT_DESC &&
                    kind->signal & ZE_EVENT_SCOPE_FLAG_HOST,
                event);
}

ze_result_t zeEventDestroy(ze_event_handle_t event) { return destroy(event); }

ze_result_t zeEventHostReset(ze_event_handle_t event) {
  return call(__func__, [&] { event->isSignalled = false; });
}

/// An event that is already signalled waits for nothing.
ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t) {
  if (!event->isSignalled) {
    mock.finishWork();
    afterBarrier = 0;
  }
  return call(__func__, [] {}, event->isSignalled);
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t,
                                       ze_event_handle_t event, uint32_t,
                                       ze_event_handle_t *) {
  return call(__func__, [&] {
    if (event)
      mock.pendingWork.emplace_back([=] { event->isSignalled = true; });
    closeBatch();
  });
}

ze_result_t zeMemAllocDevice(ze_context_handle_t,
                             const ze_device_mem_alloc_desc_t *kind,
                             size_t bytes, size_t, ze_device_handle_t,
                             void **address) {
  const auto *limits =
      static_cast<const ze_relaxed_allocation_limits_exp_desc_t *>(kind->pNext);
  if (bytes == 0 ||
      (bytes > kMaxAllocation &&
       !(limits &&
         limits->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE)))
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  ze_result_t result = call(
      __func__,
      [&] { *address = mock.allocate(bytes, sweep::simulator::Space::Mapped); },
      kind->stype == ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  return result == ZE_RESULT_SUCCESS && !*address
             ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
             : result;
}

ze_result_t zeMemFree(ze_context_handle_t, void *address) {
  if (!mock.pendingWork.empty())
    return ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
  mock.free(address);
  return ZE_RESULT_SUCCESS;
}

/// Nothing here outlives a failure, so it is done at once, after the earlier
/// work if a barrier orders them.
ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t, void *to,
                                          const void *from, size_t bytes,
                                          ze_event_handle_t, uint32_t,
                                          ze_event_handle_t *) {
  return call(__func__, [&] {
    if (afterBarrier == mock.pendingWork.size()) {
      mock.finishWork();
      afterBarrier = 0;
    }
    std::memcpy(to, from, bytes);
  });
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list_handle_t,
                                                    uint64_t *to,
                                                    ze_event_handle_t, uint32_t,
                                                    ze_event_handle_t *) {
  auto stamp = [=] {
    std::chrono::nanoseconds now =
        std::chrono::steady_clock::now().time_since_epoch();
    *to = now.count() / kNanosecondsPerTick % (uint64_t{1} << kTimestampBits);
  };
  return call(__func__, [&] { mock.pendingWork.emplace_back(stamp); });
}

ze_result_t zeModuleCreate(ze_context_handle_t, ze_device_handle_t,
                           const ze_module_desc_t *source,
                           ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log) {
  *log = mock.create<_ze_module_build_log_handle_t>();
  std::string image(source->pInputModule,
                    source->pInputModule + source->inputSize);
  if (image != "affine" && image != "greedy")
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  bool isValid = source->stype == ZE_STRUCTURE_TYPE_MODULE_DESC &&
                 source->format == ZE_MODULE_FORMAT_IL_SPIRV &&
                 std::strstr(source->pBuildFlags,
                             "-ze-opt-greater-than-4GB-buffer-required");
  return create(__func__, isValid, module, {image});
}

ze_result_t zeModuleDestroy(ze_module_handle_t module) {
  return destroy(module);
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t,
                                      size_t *bytes, char *text) {
  constexpr char kLog[] = "line 1: syntax error";
  if (text)
    std::strncpy(text, kLog, *bytes);
  *bytes = sizeof(kLog);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) {
  return destroy(log);
}

ze_result_t zeKernelCreate(ze_module_handle_t module,
                           const ze_kernel_desc_t *name,
                           ze_kernel_handle_t *kernel) {
  return create(__func__,
                name->stype == ZE_STRUCTURE_TYPE_KERNEL_DESC &&
                    std::strcmp(name->pKernelName, "affine") == 0,
                kernel, {module->image == "greedy"});
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) {
  return destroy(kernel);
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t kernel,
                                  ze_kernel_properties_t *out) {
  return call(
      __func__, [&] { out->localMemSize = kernel->isGreedy ? 1 << 20 : 0; },
      out->stype == ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x,
                                 uint32_t y, uint32_t z) {
  return call(__func__, [&] { kernel->groupSize = {x, y, z}; });
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel,
                                     uint32_t position, size_t bytes,
                                     const void *value) {
  return call(
      __func__,
      [&] { std::memcpy(&kernel->arguments[position], value, bytes); },
      bytes == sizeof(uint64_t) && position < 6);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *grid,
                                            ze_event_handle_t, uint32_t,
                                            ze_event_handle_t *) {
  auto launch = [&] {
    auto &own = kernel->arguments;
    const std::vector<unsigned> &size = kernel->groupSize;
    mock.launch(getAffineKernel(),
                {own[0] + own[1], own[2] + own[3], own[4], own[5]},
                {grid->groupCountX, grid->groupCountY, grid->groupCountZ,
                 size[0], size[1], size[2]},
                list);
  };
  return call(__func__, launch,
              kernel->arguments.size() == 6 && !kernel->groupSize.empty());
}
