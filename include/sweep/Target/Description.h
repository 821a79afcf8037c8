//===- Description.h - Targets as data --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_DESCRIPTION_H
#define SWEEP_TARGET_DESCRIPTION_H

#include "sweep/Plan/Plan.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace sweep {

/// On a SIMT kernel: how many of its workgroups should fit on a multiprocessor.
constexpr llvm::StringLiteral kGroupsPerUnitAttr = "sweep.groups_per_unit";

/// All that a schedule knows of the machine.
struct Capabilities {
  /// Threads in a workgroup. One selects the CPU schedules, which may also wait
  /// for a workgroup that has started.
  int64_t groupSize;
  int64_t subgroupSize;

  /// The widest load, and the most lanes in a vector.
  int64_t vectorBytes;
  int64_t maxLanes;
  int64_t workgroupBytes;
  /// SIMT: a workgroup that has started goes on while others wait for it, and
  /// 64-bit loads and stores can be atomic.
  bool forwardProgress;
  /// SIMT: one instruction folds a subgroup's 32-bit integers.
  bool reducesSubgroups;
  /// CPU: loading only some lanes of a vector costs no more than loading all.
  bool masksLoads;
  /// CPU: one instruction picks lanes from two registers.
  bool permutesPairs;
  /// CPU: the most bytes that one instruction permutes as 8-bit or 16-bit
  /// lanes.
  int64_t permuteBytes;
  plan::Tuning tuning;

  bool isSimt() const { return groupSize > 1; }
};

struct Target {
  enum class Backend { Host, Cuda, OpenCL };

  /// Parses "host", "cuda:sm_90" and so on. A non-empty `scheduleFor` names the
  /// target whose capabilities the schedules use instead. Each of `tuning`,
  /// such as "scan-loads=8", overrides the chip's own.
  static llvm::Expected<Target> parse(llvm::StringRef name,
                                      llvm::StringRef scheduleFor = "",
                                      llvm::ArrayRef<std::string> tuning = {});

  /// With its chip, such as "host:znver4".
  std::string getName() const;

  /// The size of the host's vector registers, whoever's schedules it runs.
  int64_t getRegisterBytes() const;

  Backend backend;
  std::string chip;
  /// The host's instruction set, as LLVM's "+avx2" and "-avx512f".
  std::vector<std::string> features;
  Capabilities capabilities;
  /// The widest flag of a partial in workgroup memory.
  unsigned workgroupFlagBits;
};

} // namespace sweep

#endif // SWEEP_TARGET_DESCRIPTION_H
