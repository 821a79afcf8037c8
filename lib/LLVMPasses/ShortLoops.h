//===- ShortLoops.h - Keeps a loop's set-up from short runs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_LLVMPASSES_SHORTLOOPS_H
#define SWEEP_LIB_LLVMPASSES_SHORTLOOPS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace sweep::llvm_passes {

/// An inverse costs about two divisions, so a loop pays for it after this many.
constexpr unsigned kShortIterations = 3;

/// Peels those iterations, so that a short run never reaches the preheader. A
/// run that seems longer skips the peeled ones. Does nothing to a large loop,
/// whose own work hides the set-up. Keeps the loops and dominators current.
void divertShortRuns(llvm::Loop &loop, llvm::FunctionAnalysisManager &analyses);

} // namespace sweep::llvm_passes

#endif // SWEEP_LIB_LLVMPASSES_SHORTLOOPS_H
