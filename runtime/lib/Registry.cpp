//===- Registry.cpp - Devices by name -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registry.h"
#include "Error.h"

#include <charconv>
#include <deque>
#include <map>
#include <mutex>

using namespace sweep::rt;

namespace {
/// A driver, loaded on first use. If that fails, its one entry says why.
class Backend {
public:
  Backend(const char *name, const char *family,
          std::unique_ptr<Driver> (*create)())
      : name(name), family(family), create(create) {}

  const std::deque<DeviceEntry> &getDevices() {
    std::call_once(loaded, [this] { load(); });
    return devices;
  }

  const char *const name;
  /// What its targets' names start with.
  const char *const family;

private:
  void load();

  std::unique_ptr<Driver> (*const create)();
  std::once_flag loaded;
  std::unique_ptr<Driver> driver;
  std::deque<DeviceEntry> devices;
};
} // namespace

void Backend::load() {
  std::vector<DeviceDescription> descriptions;
  sweep_status status = guard([&] {
    driver = create();
    descriptions = driver->describeDevices();
  });
  if (status != SWEEP_OK)
    descriptions = {{Preference::Unavailable, "", sweep_last_error()}};

  for (DeviceDescription &description : descriptions) {
    unsigned index = devices.size();
    std::string suffix = index ? ":" + std::to_string(index) : "";
    DeviceEntry &entry = devices.emplace_back(DeviceEntry{
        driver.get(), index, name + suffix, std::move(description), {}});
    const std::string &target = entry.description.target;
    entry.info = {entry.name.c_str(), target.empty() ? nullptr : target.c_str(),
                  entry.description.text.c_str()};
  }
}

/// Never destroyed, so that contexts may be destroyed during exit.
static std::array<Backend, 6> &getBackends() {
  static auto *backends = new std::array<Backend, 6>{{
      {"cuda", "cuda", createCudaDriver},
      {"hip", "hip", createHipDriver},
      {"metal", "metal", createMetalDriver},
      {"host", "host", createHostDriver},
      {"opencl", "opencl", createOpenCLDriver},
      {"level-zero", "opencl", createLevelZeroDriver},
  }};
  return *backends;
}

static std::string_view getBackendName(std::string_view deviceOrTarget) {
  return deviceOrTarget.substr(0, deviceOrTarget.find(':'));
}

static Backend &findBackend(std::string_view deviceOrTarget) {
  std::string_view name = getBackendName(deviceOrTarget);
  std::string known;
  for (Backend &backend : getBackends()) {
    if (backend.name == name)
      return backend;
    known += (known.empty() ? "" : ", ") + std::string(backend.name);
  }
  fail(SWEEP_INVALID_ARGUMENT, "unknown device '%s'; the known ones are %s",
       std::string(name).c_str(), known.c_str());
}

static void requireAvailable(const DeviceEntry &entry) {
  if (!entry.info.target)
    fail(SWEEP_UNAVAILABLE, "device '%s' is unavailable: %s", entry.info.name,
         entry.info.description);
}

static const DeviceEntry &findDevice(std::string_view name) {
  Backend &backend = findBackend(name);
  unsigned index = 0;
  if (size_t colon = name.find(':'); colon != name.npos) {
    const char *end = name.data() + name.size();
    auto parsed = std::from_chars(name.data() + colon + 1, end, index);
    if (parsed.ec != std::errc() || parsed.ptr != end)
      fail(SWEEP_INVALID_ARGUMENT,
           "'%s' is not a device name; write '%s' or '%s:N'",
           std::string(name).c_str(), backend.name, backend.name);
  }
  const std::deque<DeviceEntry> &devices = backend.getDevices();
  requireAvailable(devices[index < devices.size() ? index : 0]);
  if (index >= devices.size())
    fail(SWEEP_UNAVAILABLE, "there is no device '%s'; the last one is '%s'",
         std::string(name).c_str(), devices.back().info.name);
  return devices[index];
}

static OpenDevice openEntry(const DeviceEntry &entry) {
  return {entry, entry.driver->open(entry.index)};
}

bool DeviceEntry::accepts(std::string_view target) const {
  return info.target && getBackendName(target) == getBackendName(info.target) &&
         driver->accepts(index, target);
}

std::span<const sweep_device_info> sweep::rt::listDevices() {
  static const auto *list = [] {
    std::multimap<Preference, sweep_device_info> ranked;
    for (Backend &backend : getBackends())
      for (const DeviceEntry &entry : backend.getDevices())
        ranked.emplace(entry.description.preference, entry.info);
    auto infos = std::make_unique<std::vector<sweep_device_info>>();
    for (const auto &[preference, info] : ranked)
      infos->push_back(info);
    return infos.release();
  }();
  return *list;
}

OpenDevice sweep::rt::openDevice(std::string_view name) {
  return openEntry(findDevice(name));
}

OpenDevice sweep::rt::openDeviceForTarget(std::string_view target) {
  Backend &own = findBackend(target);
  for (bool exactly : {true, false})
    for (Backend &backend : getBackends()) {
      if (backend.family != getBackendName(target))
        continue;
      for (const DeviceEntry &entry : backend.getDevices())
        if (exactly ? entry.description.target == target
                    : entry.accepts(target))
          return openEntry(entry);
    }
  requireAvailable(own.getDevices().front());
  fail(SWEEP_UNAVAILABLE, "no device here runs target '%s'",
       std::string(target).c_str());
}

OpenDevice sweep::rt::wrapStream(std::string_view name, void *stream) {
  const DeviceEntry &named = findDevice(name);
  std::unique_ptr<Device> device = named.driver->wrap(named.index, stream);
  const DeviceEntry &owner =
      findBackend(name).getDevices()[device->getId().device_id];
  if (&owner != &named && name != getBackendName(name))
    fail(SWEEP_INVALID_ARGUMENT, "the stream belongs to '%s', not to '%s'",
         owner.info.name, std::string(name).c_str());
  requireAvailable(owner);
  return {owner, std::move(device)};
}
