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
  if (cpu.empty()) {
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
                             "such as x86-64-v3");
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

static Expected<Target> parseUntuned(StringRef name) {
  auto [backend, chip] = name.split(':');
  if (backend == "host")
    return parseHost(chip);
  if (backend == "cuda")
    return parseCuda(chip);
  // PoCL uses no register of more than 32 bytes, and SPIR-V has no vector of
  // more than 16 lanes.
  if (name == "opencl:cpu")
    return Target{Target::Backend::OpenCL, "cpu", {}, describeCpu(32, 16), 8};
  if (name == "opencl:gpu")
    return Target{
        Target::Backend::OpenCL, "gpu", {}, describeGpu(16, 32 << 10), 64};
  return createStringError("unknown target '" + name +
                           "'; expected host, host:CPU, cuda:sm_XX, "
                           "opencl:cpu or opencl:gpu");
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
              own.subgroupSize == wanted.subgroupSize;
  if (!runs)
    return createStringError("target '" + name +
                             "' cannot run the schedules of '" + scheduleFor +
                             "'; opencl:cpu runs any");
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
  for (StringRef setting : tuning)
    if (Error error = applyTuning(target->capabilities, setting))
      return error;
  if (target->backend == Backend::Cuda &&
      target->capabilities.subgroupSize != 32)
    return createStringError("CUDA's subgroup-size is always 32");
  return target;
}

std::string Target::getName() const {
  constexpr const char *kPrefixes[] = {"host:", "cuda:", "opencl:"};
  return kPrefixes[static_cast<int>(backend)] + chip;
}
