//===- Batch.h - Several command lines in one process -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_BATCH_H
#define SWEEP_RUN_BATCH_H

#include "Support.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace sweep::harness {

/// Sets every option afresh, from the `common` arguments and those in `line`.
inline Error parseBatchLine(ArrayRef<char *> common, StringRef line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  SmallVector<const char *> arguments(common.begin(), common.end());
  llvm::cl::TokenizeGNUCommandLine(line, saver, arguments);
  llvm::cl::ResetAllOptionOccurrences();
  if (!llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "",
                                         &llvm::errs()))
    return makeError("bad arguments");
  return Error::success();
}

} // namespace sweep::harness

#endif // SWEEP_RUN_BATCH_H
