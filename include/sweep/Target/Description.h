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

/// Hints on a `gpu.shuffle`, which a back end may ignore.
/// A shift by this many lanes, used only where it stays within a row.
constexpr llvm::StringLiteral kShiftsInRowAttr = "sweep.shifts_in_row";
/// Each upper half, of this many lanes, takes the last lane of the lower one.
/// The lower halves do not use the result.
constexpr llvm::StringLiteral kFromLowerHalfAttr = "sweep.from_lower_half";
/// The whole subgroup takes the same lane.
constexpr llvm::StringLiteral kFromOneLaneAttr = "sweep.from_one_lane";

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
  /// SIMT: fences let a workgroup read what another of its launch has written.
  bool fencesDevice;
  /// SIMT: if not zero, a shift by a constant is cheapest within an aligned row
  /// of so many lanes.
  int64_t rowLanes;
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

/// Where a library's host code runs.
enum class Platform { X86Linux, Arm64MacOS };

struct Target {
  enum class Backend { Host, Cuda, Hip, Metal, OpenCL };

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
  Platform platform = Platform::X86Linux;
};

} // namespace sweep

#endif // SWEEP_TARGET_DESCRIPTION_H
