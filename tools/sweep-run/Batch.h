//===- Batch.h - Several command lines in one process -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_BATCH_H
#define SWEEP_RUN_BATCH_H

#include "Support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace sweep::harness {

/// The lines that are not blank, without their ends or a byte order mark.
inline SmallVector<StringRef> splitBatch(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> lines;
  for (StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty())
      lines.push_back(line.rtrim('\r'));
  return lines;
}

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
