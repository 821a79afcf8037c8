//===- Support.h - LLVM names and error helpers -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_SUPPORT_H
#define SWEEP_RUN_SUPPORT_H

#include "sweep-c/Runtime.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

namespace sweep::harness {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::StringRef;

template <typename... Args>
Error makeError(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Puts "<subject>: " before the message of a failure.
inline Error withSubject(const llvm::Twine &subject, Error error) {
  if (!error)
    return error;
  return llvm::createStringError(subject + ": " + toString(std::move(error)));
}

inline Error toError(sweep_status status) {
  if (status == SWEEP_OK)
    return Error::success();
  return makeError("{0}", sweep_last_error());
}

/// Prints each failure, and gives the tool's exit code.
inline int reportErrors(StringRef tool, Error errors) {
  int status = 0;
  handleAllErrors(std::move(errors), [&](const llvm::ErrorInfoBase &error) {
    llvm::outs().flush();
    llvm::WithColor::error(llvm::errs(), tool) << error.message() << '\n';
    status = 1;
  });
  return status;
}

} // namespace sweep::harness

#endif // SWEEP_RUN_SUPPORT_H
