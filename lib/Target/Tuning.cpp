//===- Tuning.cpp - Settings chosen by timing a chip ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace sweep;

namespace {
struct Setting {
  StringLiteral name;
  int64_t *value;
  int64_t least, most;
  enum Kind { Any, PowerOfTwo } kind = Any;
};
} // namespace

static SmallVector<Setting> getSettings(Capabilities &machine) {
  plan::Tuning &own = machine.tuning;
  SmallVector<Setting> settings = {
      {"reduce-loads", &own.reduceLoads, 2, 16, Setting::PowerOfTwo},
      {"scan-loads", &own.scanLoads, 2, 16, Setting::PowerOfTwo}};
  if (machine.isSimt())
    settings.append(
        {{"scalar-loads", &own.scalarLoads, 2, 32, Setting::PowerOfTwo},
         {"group-size", &machine.groupSize, 64, 512, Setting::PowerOfTwo},
         {"subgroup-size", &machine.subgroupSize, 8, 64, Setting::PowerOfTwo},
         {"resident-groups", &own.residentGroups, 1, plan::kMaxSplitBlocks},
         {"min-groups-per-unit", &own.minGroupsPerUnit, 1, 8}});
  else
    settings.append({{"prefetch-bytes", &own.prefetchBytes, 0, 1 << 16},
                     {"group-bytes", &own.groupBytes, 1 << 10, 1 << 24},
                     {"chain-bytes", &own.chainBytes, 1 << 10, 1 << 24},
                     {"stream-bytes", &own.streamBytes, 0, int64_t{1} << 40}});
  return settings;
}

Error sweep::applyTuning(Capabilities &machine, StringRef text) {
  auto [name, digits] = text.split('=');
  SmallVector<Setting> settings = getSettings(machine);
  for (const Setting &setting : settings) {
    if (setting.name != name.trim())
      continue;
    bool needsPower = setting.kind == Setting::PowerOfTwo;
    int64_t value;
    if (digits.trim().getAsInteger(10, value) || value < setting.least ||
        value > setting.most || (needsPower && !isPowerOf2_64(value)))
      return createStringError(
          formatv("tuning '{0}' needs {1} from {2} to {3}", text,
                  needsPower ? "a power of two" : "a number", setting.least,
                  setting.most));
    *setting.value = value;
    return Error::success();
  }
  auto names = map_range(settings, [](const Setting &own) { return own.name; });
  return createStringError("these schedules have no tuning '" + name +
                           "'; expected one of " + join(names, ", "));
}

void sweep::applyChipTuning(Capabilities &machine, StringRef target) {
  auto apply = [&](StringRef settings) {
    for (StringRef setting : split(settings, ','))
      cantFail(applyTuning(machine, setting));
  };
#define TUNING(NAME, SETTINGS)                                                 \
  if (is_contained({target, StringRef(machine.isSimt() ? "gpu" : "cpu")},      \
                   NAME))                                                      \
    apply(SETTINGS);
#include "Tunings.def"
}

std::string sweep::formatTuning(Capabilities machine) {
  return join(
      map_range(getSettings(machine),
                [](const Setting &setting) {
                  return (setting.name + "=" + Twine(*setting.value)).str();
                }),
      ",");
}
