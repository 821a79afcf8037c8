//===- Error.h - Failures inside the runtime --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime throws on failure, and `guard` turns that into a status at the C
// boundary.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_ERROR_H
#define SWEEP_RUNTIME_ERROR_H

#include "sweep-c/Runtime.h"

#include <exception>
#include <new>
#include <string>

namespace sweep::rt {

/// The message is in sweep_last_error().
struct Failure {
  sweep_status status;
};

template <typename... Args>
[[noreturn]] void fail(sweep_status status, const char *format, Args... args) {
  if constexpr (sizeof...(args) == 0)
    throw Failure{sweep_fail(status, "%s", format)};
  else
    throw Failure{sweep_fail(status, format, args...)};
}

/// Fails with "cannot <action> <subject>: <reason>". `subject` may be empty.
[[noreturn]] inline void failAction(sweep_status status, const char *action,
                                    const char *subject,
                                    const std::string &reason) {
  fail(status, "cannot %s%s%s: %s", action, *subject ? " " : "", subject,
       reason.c_str());
}

template <typename Body>
sweep_status guard(Body &&body) noexcept {
  try {
    body();
    return SWEEP_OK;
  } catch (const Failure &failure) {
    return failure.status;
  } catch (const std::bad_alloc &) {
    return sweep_fail(SWEEP_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception &exception) {
    return sweep_fail(SWEEP_DRIVER_ERROR, "%s", exception.what());
  } catch (...) {
    return sweep_fail(SWEEP_DRIVER_ERROR, "a driver threw an exception");
  }
}

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_ERROR_H
