//===- MockHost.cpp - The host's driver, on the simulator -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It takes the real one's place in a copy of the runtime, so that the CPU
// schedules are checked as a GPU's are.
//
//===----------------------------------------------------------------------===//

#include "../../runtime/lib/Device.h"
#include "Simulator/Memory.h"
#include "Simulator/Workgroup.h"

#include "llvm/Support/MemoryBuffer.h"

#include <dlfcn.h>
#include <map>

using namespace sweep;
using namespace sweep::rt;

/// The buffers that no copy or launch has met yet, with their sizes.
static std::map<void *, size_t> untouched;

/// A caller may write a host buffer directly, which only its contents show.
static void noticeDirectWrites() {
  for (auto [buffer, size] : std::exchange(untouched, {}))
    if (llvm::StringRef(static_cast<char *>(buffer), size)
            .find_first_not_of(simulator::kGarbageByte) !=
        llvm::StringRef::npos)
      simulator::copyIn(buffer, buffer, size);
}

static simulator::Kernel loadKernel(const sweep_kernel &kernel) {
  Dl_info library;
  dladdr(&kernel, &library);
  auto ir = llvm::MemoryBuffer::getFile(llvm::Twine(library.dli_fname) + ".ll");
  if (!ir)
    simulator::refuse("there is no IR beside the library");
  return simulator::loadKernel(
      (*ir)->getBuffer().str(), kernel.name,
      {.subgroupSize = 1, .workgroupBytes = 0, .flushesSubnormals = false});
}

namespace {
class SimulatedProgram final : public Program {
public:
  void launch(const Launch &launch) override {
    // Host modules have no image, so different ones may share a program.
    simulator::Kernel &kernel = kernels[&launch.kernel];
    if (!kernel)
      kernel = loadKernel(launch.kernel);
    noticeDirectWrites();
    Launch::Arguments arguments;
    uint32_t count = launch.pack(arguments);
    kernel({arguments.data(), count}, launch.groups, 1);
  }

private:
  std::map<const sweep_kernel *, simulator::Kernel> kernels;
};

class SimulatedDevice final : public Device {
public:
  SimulatedDevice() : Device({kDLCPU, 0}) {}

  void release(void *buffer) noexcept override {
    untouched.erase(buffer);
    simulator::release(buffer);
  }
  void write(void *buffer, size_t offset, const void *from,
             size_t bytes) override {
    untouched.erase(buffer);
    simulator::copyIn(static_cast<char *>(buffer) + offset, from, bytes);
  }
  void read(void *buffer, size_t offset, void *to, size_t bytes) override {
    simulator::copyOut(to, static_cast<char *>(buffer) + offset, bytes);
  }
  void synchronize() override {}
  std::unique_ptr<Program> load(const sweep_module &) override {
    return std::make_unique<SimulatedProgram>();
  }

private:
  void *allocate(size_t bytes) override {
    void *buffer = simulator::allocate(bytes, simulator::Space::Device);
    untouched[buffer] = bytes;
    return buffer;
  }
};

class SimulatedDriver final : public Driver {
public:
  std::vector<DeviceDescription> describeDevices() const override {
    return {{Preference::Host, "host", "Simulated CPU"}};
  }
  std::unique_ptr<Device> open(unsigned) const override {
    return std::make_unique<SimulatedDevice>();
  }
  std::unique_ptr<Device> wrap(unsigned index, void *) const override {
    return open(index);
  }
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createHostDriver() {
  return std::make_unique<SimulatedDriver>();
}
