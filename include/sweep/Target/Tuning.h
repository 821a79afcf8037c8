//===- Tuning.h - Settings chosen by timing a chip --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_TUNING_H
#define SWEEP_TARGET_TUNING_H

#include "sweep/Target/Description.h"

namespace sweep {

/// Applies what Tunings.def records for a target such as "cuda:sm_90".
void applyChipTuning(Capabilities &machine, llvm::StringRef target);

/// Applies one setting, such as "scan-loads=8".
llvm::Error applyTuning(Capabilities &machine, llvm::StringRef setting);

/// Every setting that `machine` has, with commas between.
std::string formatTuning(Capabilities machine);

} // namespace sweep

#endif // SWEEP_TARGET_TUNING_H
