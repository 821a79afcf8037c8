//===- SubgroupSizes.h - Which SPIR-V a GPU runs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_SUBGROUPSIZES_H
#define SWEEP_RUNTIME_SUBGROUPSIZES_H

#include "Device.h"

#include <algorithm>

namespace sweep::rt {

/// The subgroup sizes that a device has. An empty list means that it does not
/// say, and so may have any.
struct SubgroupSizes {
  DeviceDescription describe(Preference preference,
                             const std::string &text) const {
    for (Target target : targets)
      if (has(target.size))
        return {preference, std::string(target.name), text};
    return {Preference::Unavailable, "",
            text + " has no subgroups of 8, 16 or 32"};
  }

  bool accepts(std::string_view target) const {
    const auto *found = std::ranges::find(targets, target, &Target::name);
    return found != std::end(targets) && has(found->size);
  }

  std::vector<size_t> sizes;

private:
  struct Target {
    std::string_view name;
    size_t size;
  };
  /// Best first.
  static constexpr Target targets[] = {
      {"opencl:gpu", 16}, {"opencl:gpu-simd32", 32}, {"opencl:gpu-simd8", 8}};

  bool has(size_t size) const {
    return sizes.empty() || std::ranges::count(sizes, size);
  }
};

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_SUBGROUPSIZES_H
