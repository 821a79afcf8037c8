//===- Registry.h - Devices by name -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_REGISTRY_H
#define SWEEP_RUNTIME_REGISTRY_H

#include "Device.h"

#include <span>

namespace sweep::rt {

/// A device that a driver found. Lives as long as the process.
struct DeviceEntry {
  /// Whether a module for `target` may be offered to this device.
  bool accepts(std::string_view target) const;

  const Driver *driver;
  unsigned index;
  std::string name;
  DeviceDescription description;
  /// Points into the strings above.
  sweep_device_info info;
};

struct OpenDevice {
  const DeviceEntry &entry;
  std::unique_ptr<Device> device;
};

/// Loads every driver.
std::span<const sweep_device_info> listDevices();

/// These load only the drivers that the name or target concerns.
OpenDevice openDevice(std::string_view name);
OpenDevice openDeviceForTarget(std::string_view target);
OpenDevice wrapStream(std::string_view name, void *stream);

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_REGISTRY_H
