//===- HostDriver.cpp - Native kernels on OpenMP threads ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Error.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <omp.h>
#include <sys/mman.h>

using namespace sweep::rt;

/// Hands groups out one at a time in ascending order, so a group may wait for
/// any earlier one: that one is running or done. Not inlined, because clang
/// enters the OpenMP runtime at the top of a function with a parallel region.
[[gnu::noinline]] static void runInParallel(sweep_host_kernel kernel,
                                            const uint64_t *arguments,
                                            uint32_t groups) {
  // On its own cache line, and too wide for the last increments to wrap.
  struct alignas(128) {
    std::atomic<uint64_t> value = 0;
  } next;
#pragma omp parallel
  for (uint64_t group;
       (group = next.value.fetch_add(1, std::memory_order_relaxed)) < groups;)
    kernel(arguments, group);
}

namespace {
class HostProgram final : public Program {
public:
  void launch(const Launch &launch) override {
    Launch::Arguments arguments;
    launch.pack(arguments);
    if (launch.groups == 1)
      launch.kernel.host(arguments.data(), 0);
    else
      runInParallel(launch.kernel.host, arguments.data(), launch.groups);
  }
};

class HostDevice final : public Device {
public:
  HostDevice() : Device({kDLCPU, 0}) {}

  void release(void *buffer) noexcept override { std::free(buffer); }

  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    std::memcpy(static_cast<char *>(buffer) + offset, from, bytes);
  }

  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    std::memcpy(to, static_cast<char *>(buffer) + offset, bytes);
  }

  void synchronize() override {}

  std::unique_ptr<Program> load(const sweep_module &module) override {
    for (uint32_t i = 0; i < module.num_kernels; ++i)
      if (!module.kernels[i].host)
        fail(SWEEP_INVALID_ARGUMENT, "kernel '%s' has no host code",
             module.kernels[i].name);
    return std::make_unique<HostProgram>();
  }

private:
  void *allocate(size_t bytes) override {
    constexpr size_t hugePage = size_t{2} << 20;
    bool large = bytes >= hugePage;
    void *buffer = nullptr;
    if (posix_memalign(&buffer, large ? hugePage : bufferAlignment, bytes))
      fail(SWEEP_OUT_OF_MEMORY, "cannot allocate %zu bytes on the host", bytes);
    // Only advice: the buffer works without huge pages too.
    if (large)
      madvise(buffer, bytes, MADV_HUGEPAGE);
    return buffer;
  }
};

class HostDriver final : public Driver {
public:
  std::vector<DeviceDescription> describeDevices() const override {
    std::string threads = std::to_string(omp_get_max_threads());
    return {{Preference::Host, "host", "CPU, OpenMP threads: " + threads}};
  }

  std::unique_ptr<Device> open(unsigned) const override {
    return std::make_unique<HostDevice>();
  }

  std::unique_ptr<Device> wrap(unsigned index, void *stream) const override {
    if (stream)
      fail(SWEEP_INVALID_ARGUMENT, "the host has no streams to wrap");
    return open(index);
  }
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createHostDriver() {
  return std::make_unique<HostDriver>();
}
