//===- Description.cpp - The table of targets -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/Description.h"

#include "sweep/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace sweep;

static Capabilities describeCpu(int64_t vectorBytes, int64_t maxLanes) {
  return {.groupSize = 1,
          .subgroupSize = 1,

          .vectorBytes = vectorBytes,
          .maxLanes = maxLanes,
          .workgroupBytes = 48 << 10,
          .forwardProgress = true,
          .fencesDevice = true,
          .rowLanes = 0,
          .reducesSubgroups = false,
          .masksLoads = false,
          .permutesPairs = false,
          .permuteBytes = vectorBytes > 16 ? 16 : 0,
          .tuning = {}};
}

static Capabilities describeGpu(int64_t subgroupSize, int64_t workgroupBytes) {
  return {.groupSize = 256,
          .subgroupSize = subgroupSize,

          .vectorBytes = 16,
          .maxLanes = 16,
          .workgroupBytes = workgroupBytes,
          .forwardProgress = false,
          .fencesDevice = true,
          .rowLanes = 0,
          .reducesSubgroups = false,
          .masksLoads = false,
          .permutesPairs = false,
          .permuteBytes = 0,
          .tuning = {}};
}

int64_t Target::getRegisterBytes() const {
  bool wide = is_contained(features, "+avx2") && is_contained(features, "+fma");
  return is_contained(features, "+avx512bw") ? 64 : wide ? 32 : 16;
}

static Expected<Target> parseHost(StringRef cpu) {
  Target target{Target::Backend::Host, cpu.str(), {}, {}, 8};
  if (is_contained({"apple-m1", "apple-m2", "apple-m3", "apple-m4"}, cpu)) {
    target.platform = Platform::Arm64MacOS;
  } else if (cpu.empty()) {
    // A virtual machine may hide features that its CPU model implies.
    target.chip = sys::getHostCPUName().str();
    if (X86::parseArchX86(target.chip, /*Only64Bit=*/true) == X86::CK_None)
      target.chip = "x86-64";
    for (const auto &[feature, present] : sys::getHostCPUFeatures())
      target.features.push_back(((present ? "+" : "-") + feature).str());
    sort(target.features);
  } else if (X86::parseArchX86(cpu, /*Only64Bit=*/true) != X86::CK_None) {
    SmallVector<StringRef> features;
    X86::getFeaturesForCPU(cpu, features, /*NeedPlus=*/true);
    target.features.assign(features.begin(), features.end());
  } else {
    return createStringError("unknown CPU '" + cpu +
                             "'; expected a name that clang takes for -march, "
                             "such as x86-64-v3, or apple-m1");
  }
  int64_t bytes = target.getRegisterBytes();
  target.capabilities = describeCpu(bytes, bytes);
  target.capabilities.masksLoads = target.capabilities.permutesPairs =
      bytes == 64;
  if (is_contained(target.features, "+avx512vbmi"))
    target.capabilities.permuteBytes = 64;
  return target;
}

static Expected<Target> parseCuda(StringRef chip) {
  constexpr StringLiteral kChips[] = {"sm_75",  "sm_80",  "sm_86",  "sm_87",
                                      "sm_89",  "sm_90",  "sm_100", "sm_103",
                                      "sm_110", "sm_120", "sm_121"};
  if (!is_contained(kChips, chip))
    return createStringError("unknown CUDA chip '" + chip +
                             "'; expected cuda: and one of " +
                             join(ArrayRef(kChips), ", "));
  Capabilities machine = describeGpu(32, 48 << 10);
  machine.forwardProgress = true;
  machine.reducesSubgroups = chip != "sm_75";
  return Target{Target::Backend::Cuda, chip.str(), {}, machine, 64};
}

static Expected<Target> parseHip(StringRef chip) {
  constexpr StringLiteral kChips[] = {
      "gfx908",  "gfx90a",  "gfx942",  "gfx950",  "gfx1030", "gfx1031",
      "gfx1032", "gfx1035", "gfx1036", "gfx1100", "gfx1101", "gfx1102",
      "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1200", "gfx1201"};
  if (!is_contained(kChips, chip))
    return createStringError("unknown AMD chip '" + chip +
                             "'; expected hip: and one of " +
                             join(ArrayRef(kChips), ", "));
  Capabilities machine =
      describeGpu(chip.starts_with("gfx9") ? 64 : 32, 48 << 10);
  machine.forwardProgress = true;
  machine.rowLanes = 16;
  return Target{Target::Backend::Hip, chip.str(), {}, machine, 64};
}

static Target describeMetal() {
  Capabilities machine = describeGpu(32, 32 << 10);
  machine.fencesDevice = false;
  return {Target::Backend::Metal, "", {}, machine, 8};
}

static Expected<Target> parseUntuned(StringRef name) {
  auto [backend, chip] = name.split(':');
  if (backend == "host")
    return parseHost(chip);
  if (backend == "cuda")
    return parseCuda(chip);
  if (backend == "hip")
    return parseHip(chip);
  if (name == "metal")
    return describeMetal();
  // PoCL uses no register of more than 32 bytes, and SPIR-V has no vector of
  // more than 16 lanes.
  if (name == "opencl:cpu")
    return Target{Target::Backend::OpenCL, "cpu", {}, describeCpu(32, 16), 8};
  for (auto [known, lanes] : {std::pair{"opencl:gpu", 16},
                              {"opencl:gpu-simd8", 8},
                              {"opencl:gpu-simd32", 32}})
    if (name == known)
      return Target{Target::Backend::OpenCL,
                    chip.str(),
                    {},
                    describeGpu(lanes, 32 << 10),
                    64};
  return createStringError(
      "unknown target '" + name +
      "'; expected host, host:CPU, cuda:sm_XX, hip:gfxXXX, metal, "
      "opencl:cpu, opencl:gpu, opencl:gpu-simd8 or opencl:gpu-simd32");
}

static Expected<Target> parseTarget(StringRef name) {
  Expected<Target> target = parseUntuned(name);
  if (target)
    applyChipTuning(target->capabilities, target->getName());
  return target;
}

static Expected<Target> parseWithSchedules(StringRef name,
                                           StringRef scheduleFor) {
  Expected<Target> target = parseTarget(name);
  if (!target || scheduleFor.empty())
    return target;
  Expected<Target> model = parseTarget(scheduleFor);
  if (!model)
    return model;

  const Capabilities &own = target->capabilities;
  Capabilities wanted = model->capabilities;
  // An OpenCL CPU device runs any workgroup and subgroup size.
  bool runs = (target->backend == Target::Backend::OpenCL &&
               (!own.isSimt() || wanted.isSimt())) ||
              (own.subgroupSize == wanted.subgroupSize &&
               own.forwardProgress >= wanted.forwardProgress &&
               own.reducesSubgroups >= wanted.reducesSubgroups);
  if (!runs)
    return createStringError("target '" + name +
                             "' cannot run the schedules of '" + scheduleFor +
                             "'; opencl:cpu runs any");
  wanted.fencesDevice &= own.fencesDevice;
  wanted.maxLanes = std::min(wanted.maxLanes, own.maxLanes);
  wanted.masksLoads &= own.masksLoads;
  wanted.permutesPairs &= own.permutesPairs;
  wanted.permuteBytes = std::min(wanted.permuteBytes, own.permuteBytes);
  if (!wanted.isSimt())
    wanted.vectorBytes = std::min(wanted.vectorBytes, own.vectorBytes);
  target->capabilities = wanted;
  return target;
}

Expected<Target> Target::parse(StringRef name, StringRef scheduleFor,
                               ArrayRef<std::string> tuning) {
  Expected<Target> target = parseWithSchedules(name, scheduleFor);
  if (!target)
    return target;
  int64_t lanes = target->capabilities.subgroupSize;
  for (StringRef setting : tuning)
    if (Error error = applyTuning(target->capabilities, setting))
      return error;
  if (target->backend != Backend::OpenCL &&
      target->capabilities.subgroupSize != lanes)
    return createStringError("the subgroup-size of " + target->getName() +
                             " is always " + Twine(lanes));
  return target;
}

std::string Target::getName() const {
  constexpr const char *kPrefixes[] = {"host:", "cuda:", "hip:", "metal",
                                       "opencl:"};
  return kPrefixes[static_cast<int>(backend)] + chip;
}
