//===- Error.cpp - Each thread's latest failure ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep-c/Runtime.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace {
struct Message {
  ~Message() { std::free(owned); }
  char *owned = nullptr;
  const char *text = "";
};
} // namespace

static thread_local Message message;

const char *sweep_last_error() { return message.text; }

sweep_status sweep_fail(sweep_status status, const char *format, ...) {
  char *formatted = nullptr;
  va_list args;
  va_start(args, format);
  if (vasprintf(&formatted, format, args) < 0)
    formatted = nullptr;
  va_end(args);
  // Freed only now, since the arguments may point into it.
  std::free(message.owned);
  message.owned = formatted;
  message.text = formatted ? formatted : "out of host memory";
  return status;
}
