//===- Device.h - What each back end implements -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A Driver finds devices and opens them, a Device is one stream on one of them,
// and a Program is a module loaded there. Arguments arrive checked, and no size
// or count is zero. Failures are thrown with `fail`.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_DEVICE_H
#define SWEEP_RUNTIME_DEVICE_H

#include "Error.h"
#include "sweep-c/Runtime.h"

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sweep::rt {

/// The alignment of buffers and workspaces.
constexpr size_t bufferAlignment = 64;

struct Launch {
  /// One word for each of a kernel's arguments.
  using Arguments = std::array<uint64_t, SWEEP_MAX_KERNEL_WORDS>;

  /// Stores the buffers' addresses, then the words, and returns how many.
  uint32_t pack(Arguments &arguments) const {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel.num_buffers; ++i)
      arguments[count++] = reinterpret_cast<uintptr_t>(buffers[i].data) +
                           static_cast<uint64_t>(buffers[i].byte_offset);
    for (uint32_t i = 0; i < kernel.num_words; ++i)
      arguments[count++] = words[i];
    return count;
  }

  void checkGroups(uint64_t limit) const {
    if (groups > limit)
      fail(SWEEP_INVALID_ARGUMENT,
           "kernel '%s' needs %u workgroups, but the GPU's limit is %u",
           kernel.name, groups, static_cast<uint32_t>(limit));
  }

  const sweep_kernel &kernel;
  uint32_t kernelIndex;
  uint32_t groups;
  const sweep_buffer_ref *buffers;
  const uint64_t *words;
};

/// Keeps no pointer into its module, whose library may be unloaded.
class Program {
public:
  virtual ~Program() = default;
  /// Neither allocates nor waits for earlier work.
  virtual void launch(const Launch &launch) = 0;
};

class Device {
public:
  struct BufferDeleter {
    void operator()(void *buffer) const { device->release(buffer); }
    Device *device;
  };
  using Buffer = std::unique_ptr<void, BufferDeleter>;

  explicit Device(DLDevice id) : id(id) {}
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  /// `device_id` is the position in the driver's list.
  DLDevice getId() const { return id; }

  /// Unlike `allocate`, takes a size of zero.
  Buffer createBuffer(size_t bytes);

  /// Launches already enqueued may still use the buffer.
  virtual void release(void *buffer) noexcept = 0;
  virtual void write(void *buffer, size_t offset, const void *from,
                     size_t bytes) = 0;
  virtual void read(void *buffer, size_t offset, void *to, size_t bytes) = 0;
  virtual void synchronize() = 0;

  /// The program must not outlive this device.
  virtual std::unique_ptr<Program> load(const sweep_module &module) = 0;

  /// By default, the wall clock between two synchronizations.
  virtual void startTimer();
  /// Returns microseconds.
  virtual double stopTimer();

private:
  virtual void *allocate(size_t bytes) = 0;

  DLDevice id;
  std::chrono::steady_clock::time_point timerStart;
};

/// Best first.
enum class Preference {
  NativeGpu,
  PortableGpu,
  Host,
  PortableCpu,
  Unavailable
};

struct DeviceDescription {
  Preference preference;
  /// Empty if the device is unavailable.
  std::string target;
  std::string text;
};

class Driver {
public:
  virtual ~Driver() = default;

  /// Best first, and never empty. An index below is a position in this list.
  virtual std::vector<DeviceDescription> describeDevices() const = 0;

  /// Whether a module for `target`, one of this driver's, may be offered to a
  /// device. Loading can still refuse it.
  virtual bool accepts(unsigned /*index*/, std::string_view /*target*/) const {
    return true;
  }

  virtual std::unique_ptr<Device> open(unsigned index) const = 0;

  /// Opens the device that `stream` belongs to; `index` decides only where a
  /// stream belongs to none.
  virtual std::unique_ptr<Device> wrap(unsigned index, void *stream) const = 0;
};

/// For a driver's list of structs that have a `description` and a `handle`.
template <typename Hardware>
std::vector<DeviceDescription>
listDescriptions(const std::vector<Hardware> &devices) {
  std::vector<DeviceDescription> descriptions;
  descriptions.reserve(devices.size());
  for (const Hardware &device : devices)
    descriptions.push_back(device.description);
  return descriptions;
}

template <typename Hardware, typename Handle>
unsigned findByHandle(const std::vector<Hardware> &devices, Handle handle) {
  for (unsigned index = 0; index < devices.size(); ++index)
    if (devices[index].handle == handle)
      return index;
  fail(SWEEP_INVALID_ARGUMENT, "the stream belongs to no listed GPU");
}

/// Each fails with the reason if its back end has no device.
std::unique_ptr<Driver> createCudaDriver();
std::unique_ptr<Driver> createHipDriver();
std::unique_ptr<Driver> createHostDriver();
std::unique_ptr<Driver> createLevelZeroDriver();
std::unique_ptr<Driver> createMetalDriver();
std::unique_ptr<Driver> createOpenCLDriver();

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_DEVICE_H
