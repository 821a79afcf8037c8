//===- OutputFiles.h - Writing results whole --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_OUTPUTFILES_H
#define SWEEP_RUN_OUTPUTFILES_H

#include "HostArray.h"

namespace sweep::harness {

/// Writes each array to its path as .npy. No existing file is replaced until
/// all of them have been written in full.
Error writeOutputFiles(ArrayRef<std::string> paths, ArrayRef<HostArray> arrays);

} // namespace sweep::harness

#endif // SWEEP_RUN_OUTPUTFILES_H
