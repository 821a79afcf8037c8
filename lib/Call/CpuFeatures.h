//===- CpuFeatures.h - What this x86 CPU supports ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// __builtin_cpu_supports refuses any name that is newer than the compiler that
// builds Sweep. This reads the same bits, by LLVM's table of their positions.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_CALL_CPUFEATURES_H
#define SWEEP_LIB_CALL_CPUFEATURES_H

#ifdef __x86_64__

#include <cstdint>
#include <string_view>

namespace sweep::call {

// compiler-rt and libgcc fill these at load. The first 32 features are the
// model's last word.
extern const uint32_t cpuModel[4] asm("__cpu_model");
extern const uint32_t laterCpuFeatures[3] asm("__cpu_features2");

/// Does not compile for an unknown name.
consteval unsigned getCpuFeatureBit(std::string_view name) {
#define X86_FEATURE_COMPAT(ENUM, NAME, PRIORITY, BIT)                          \
  if (name == (NAME))                                                          \
    return BIT;
#include "llvm/TargetParser/X86TargetParser.def"
  __builtin_unreachable();
}

inline bool hasCpuFeature(unsigned bit) {
  uint32_t word = bit < 32 ? cpuModel[3] : laterCpuFeatures[bit / 32 - 1];
  return (word >> (bit % 32)) & 1;
}

} // namespace sweep::call

#endif // __x86_64__

#endif // SWEEP_LIB_CALL_CPUFEATURES_H
