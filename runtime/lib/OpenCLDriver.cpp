//===- OpenCLDriver.cpp - OpenCL devices that take SPIR-V -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Error.h"
#include "OpenCLApi.h"
#include "SubgroupSizes.h"

#include <CL/cl_ext.h>

#include <algorithm>

using namespace sweep::rt;
using namespace sweep::rt::opencl;

namespace {
struct Hardware {
  cl_platform_id platform;
  cl_device_id handle;
  bool isCpu;
  SubgroupSizes subgroups;
  DeviceDescription description;
};

class OpenCLProgram final : public Program {
public:
  OpenCLProgram(const Api &api, cl_command_queue queue, cl_program program,
                const sweep_module &module)
      : api(api), queue(queue) {
    // The kernels keep the program alive.
    kernels.reserve(module.num_kernels);
    for (uint32_t i = 0; i < module.num_kernels; ++i) {
      const char *name = module.kernels[i].name;
      cl_int result = CL_SUCCESS;
      kernels.emplace_back(api.clCreateKernel(program, name, &result),
                           api.clReleaseKernel);
      check(result, "load kernel", name);
    }
  }

  void launch(const Launch &launch) override {
    cl_kernel kernel = kernels[launch.kernelIndex].get();
    cl_uint position = 0;
    auto pass = [&](size_t bytes, const void *value) {
      check(api.clSetKernelArg(kernel, position++, bytes, value),
            "pass an argument to kernel", launch.kernel.name);
    };
    for (uint32_t i = 0; i < launch.kernel.num_buffers; ++i) {
      pass(sizeof(cl_mem), static_cast<const void *>(&launch.buffers[i].data));
      pass(sizeof(cl_long), &launch.buffers[i].byte_offset);
    }
    for (uint32_t i = 0; i < launch.kernel.num_words; ++i)
      pass(sizeof(cl_ulong), &launch.words[i]);

    size_t local = launch.kernel.group_size;
    size_t global = local * launch.groups;
    check(api.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local,
                                     0, nullptr, nullptr),
          "launch kernel", launch.kernel.name);
  }

private:
  const Api &api;
  cl_command_queue queue;
  std::vector<Owned<cl_kernel>> kernels;
};

class OpenCLDevice final : public Device {
public:
  OpenCLDevice(const Api &api, unsigned index, Owned<cl_context> context,
               Owned<cl_command_queue> queue)
      : Device({kDLOpenCL, static_cast<int>(index)}), api(api),
        context(std::move(context)), queue(std::move(queue)),
        device(getQueueInfo<cl_device_id>(CL_QUEUE_DEVICE)),
        profiling(getQueueInfo<cl_bitfield>(CL_QUEUE_PROPERTIES) &
                  CL_QUEUE_PROFILING_ENABLE),
        start(nullptr, api.clReleaseEvent) {}

  void release(void *buffer) noexcept override {
    api.clReleaseMemObject(static_cast<cl_mem>(buffer));
  }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    check(api.clEnqueueWriteBuffer(queue.get(), static_cast<cl_mem>(buffer),
                                   CL_TRUE, offset, bytes, from, 0, nullptr,
                                   nullptr),
          "copy to the device");
    // A blocking write promises only that `from` may be reused.
    synchronize();
  }

  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    check(api.clEnqueueReadBuffer(queue.get(), static_cast<cl_mem>(buffer),
                                  CL_TRUE, offset, bytes, to, 0, nullptr,
                                  nullptr),
          "copy from the device");
  }

  void synchronize() override {
    check(api.clFinish(queue.get()), "finish the device's work");
  }

  std::unique_ptr<Program> load(const sweep_module &module) override {
    cl_int result = CL_SUCCESS;
    Owned<cl_program> program(
        api.clCreateProgramWithIL(context.get(), module.image,
                                  module.image_bytes, &result),
        api.clReleaseProgram);
    check(result, "load the module's SPIR-V");

    bool canRound = getInfo<cl_device_fp_config>(api.clGetDeviceInfo, device,
                                                 CL_DEVICE_SINGLE_FP_CONFIG) &
                    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    result = api.clBuildProgram(
        program.get(), 1, &device,
        canRound ? "-cl-fp32-correctly-rounded-divide-sqrt" : "", nullptr,
        nullptr);
    if (result != CL_SUCCESS) {
      std::string log = getText(api.clGetProgramBuildInfo, program.get(),
                                device, CL_PROGRAM_BUILD_LOG);
      fail(SWEEP_DRIVER_ERROR, "cannot build the module: %s\n%s",
           describe(result).c_str(), log.c_str());
    }
    return std::make_unique<OpenCLProgram>(api, queue.get(), program.get(),
                                           module);
  }

  void startTimer() override {
    if (!profiling)
      return Device::startTimer();
    start = enqueueMarker();
  }

  double stopTimer() override {
    if (!profiling)
      return Device::stopTimer();
    Owned<cl_event> stop = enqueueMarker();
    synchronize();
    return (getNanoseconds(stop.get()) - getNanoseconds(start.get())) / 1e3;
  }

private:
  void *allocate(size_t bytes) override {
    cl_int result = CL_SUCCESS;
    cl_mem buffer = api.clCreateBuffer(context.get(), CL_MEM_READ_WRITE, bytes,
                                       nullptr, &result);
    check(result, "allocate",
          (std::to_string(bytes) + " bytes on the device").c_str());
    return buffer;
  }

  template <typename T>
  T getQueueInfo(cl_command_queue_info key) const {
    return getInfo<T>(api.clGetCommandQueueInfo, queue.get(), key);
  }

  Owned<cl_event> enqueueMarker() const {
    cl_event event = nullptr;
    check(api.clEnqueueMarkerWithWaitList(queue.get(), 0, nullptr, &event),
          "enqueue a timer event");
    return {event, api.clReleaseEvent};
  }

  cl_ulong getNanoseconds(cl_event event) const {
    return getInfo<cl_ulong>(api.clGetEventProfilingInfo, event,
                             CL_PROFILING_COMMAND_END);
  }

  const Api &api;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
  cl_device_id device;
  bool profiling;
  Owned<cl_event> start;
};

class OpenCLDriver final : public Driver {
public:
  OpenCLDriver() {
    for (cl_platform_id platform :
         getList<cl_platform_id>(api.clGetPlatformIDs))
      for (cl_device_id handle : getList<cl_device_id>(
               api.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL))
        add(inspect(platform, handle));
    if (devices.empty())
      fail(SWEEP_UNAVAILABLE,
           "the OpenCL loader finds no device; install a driver, or name a "
           "folder of .icd files in OCL_ICD_VENDORS");
  }

  std::vector<DeviceDescription> describeDevices() const override {
    return listDescriptions(devices);
  }

  /// A CPU runs a GPU's schedules, but a CPU's schedules assume a CPU.
  bool accepts(unsigned index, std::string_view target) const override {
    return devices[index].subgroups.accepts(target) ||
           target == devices[index].description.target;
  }

  std::unique_ptr<Device> open(unsigned index) const override {
    const Hardware &device = devices[index];
    cl_int result = CL_SUCCESS;
    cl_context_properties platform[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(device.platform), 0};
    Owned<cl_context> context(api.clCreateContext(platform, 1, &device.handle,
                                                  nullptr, nullptr, &result),
                              api.clReleaseContext);
    check(result, "create an OpenCL context");

    // On a CPU the wall clock is the device's clock.
    cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES,
                                      CL_QUEUE_PROFILING_ENABLE, 0};
    Owned<cl_command_queue> queue(api.clCreateCommandQueueWithProperties(
                                      context.get(), device.handle,
                                      device.isCpu ? nullptr : profiled,
                                      &result),
                                  api.clReleaseCommandQueue);
    check(result, "create an OpenCL queue");
    return std::make_unique<OpenCLDevice>(api, index, std::move(context),
                                          std::move(queue));
  }

  std::unique_ptr<Device> wrap(unsigned, void *stream) const override {
    auto *given = static_cast<cl_command_queue>(stream);
    if (!given)
      fail(SWEEP_INVALID_ARGUMENT, "the OpenCL queue is null");
    auto *get = api.clGetCommandQueueInfo;
    if (getInfo<cl_bitfield>(get, given, CL_QUEUE_PROPERTIES) &
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
      fail(SWEEP_INVALID_ARGUMENT, "the OpenCL queue must run in order");
    unsigned index =
        findDevice(getInfo<cl_device_id>(get, given, CL_QUEUE_DEVICE));

    auto *itsContext = getInfo<cl_context>(get, given, CL_QUEUE_CONTEXT);
    check(api.clRetainContext(itsContext), "retain the OpenCL context");
    Owned<cl_context> context(itsContext, api.clReleaseContext);
    check(api.clRetainCommandQueue(given), "retain the OpenCL queue");
    Owned<cl_command_queue> queue(given, api.clReleaseCommandQueue);
    return std::make_unique<OpenCLDevice>(api, index, std::move(context),
                                          std::move(queue));
  }

private:
  /// OpenCL reports an empty list as an error.
  template <typename T, typename Get, typename... Keys>
  static std::vector<T> getList(Get get, Keys... keys) {
    cl_uint count = 0;
    if (get(keys..., 0, nullptr, &count) != CL_SUCCESS || count == 0)
      return {};
    std::vector<T> list(count);
    check(get(keys..., count, list.data(), nullptr), "list OpenCL devices");
    return list;
  }

  Hardware inspect(cl_platform_id platform, cl_device_id handle) const {
    auto *get = api.clGetDeviceInfo;
    bool isCpu = getInfo<cl_device_type>(get, handle, CL_DEVICE_TYPE) &
                 CL_DEVICE_TYPE_CPU;
    std::string text =
        getText(get, handle, CL_DEVICE_NAME) + ", " +
        getText(api.clGetPlatformInfo, platform, CL_PLATFORM_NAME) + " " +
        getText(get, handle, CL_DRIVER_VERSION);
    SubgroupSizes subgroups = {getSubgroupSizes(handle)};
    DeviceDescription description{Preference::Unavailable, "", ""};
    if (getText(get, handle, CL_DEVICE_IL_VERSION).find("SPIR-V") == text.npos)
      description.text = text + " does not take SPIR-V";
    else if (getInfo<cl_uint>(get, handle, CL_DEVICE_ADDRESS_BITS) != 64)
      description.text = text + " does not have 64-bit addresses";
    else if (isCpu)
      description = {Preference::PortableCpu, "opencl:cpu", text};
    else
      description = subgroups.describe(Preference::PortableGpu, text);
    return {platform, handle, isCpu, subgroups, description};
  }

  /// Only a device with Intel's extension lists them.
  std::vector<size_t> getSubgroupSizes(cl_device_id handle) const {
    std::vector<size_t> sizes(32);
    size_t bytes = 0;
    cl_int result = api.clGetDeviceInfo(handle, CL_DEVICE_SUB_GROUP_SIZES_INTEL,
                                        sizes.size() * sizeof(size_t),
                                        sizes.data(), &bytes);
    sizes.resize(result == CL_SUCCESS ? bytes / sizeof(size_t) : 0);
    return sizes;
  }

  /// Keeps the list best first, and equals in the loader's order.
  void add(const Hardware &device) {
    auto worse = std::ranges::find_if(devices, [&](const Hardware &other) {
      return other.description.preference > device.description.preference;
    });
    devices.insert(worse, device);
  }

  /// A sub-device counts as the device that it is part of.
  unsigned findDevice(cl_device_id handle) const {
    while (handle) {
      auto found = std::ranges::find(devices, handle, &Hardware::handle);
      if (found != devices.end())
        return found - devices.begin();
      handle = getInfo<cl_device_id>(api.clGetDeviceInfo, handle,
                                     CL_DEVICE_PARENT_DEVICE);
    }
    fail(SWEEP_INVALID_ARGUMENT, "the queue belongs to no listed device");
  }

  Api api;
  std::vector<Hardware> devices;
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createOpenCLDriver() {
  return std::make_unique<OpenCLDriver>();
}
