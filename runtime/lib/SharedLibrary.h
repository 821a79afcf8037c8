//===- SharedLibrary.h - A driver opened at run time ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_SHAREDLIBRARY_H
#define SWEEP_RUNTIME_SHAREDLIBRARY_H

#include <initializer_list>

namespace sweep::rt {

/// Stays loaded for good: drivers start threads and register exit handlers.
class SharedLibrary {
public:
  /// Opens the first name that it can. Otherwise fails with SWEEP_UNAVAILABLE,
  /// ending the message with `advice`.
  SharedLibrary(std::initializer_list<const char *> names, const char *advice);

  template <typename Function>
  void bind(Function *&function, const char *symbol) const {
    function = reinterpret_cast<Function *>(lookUp(symbol));
  }

private:
  void *lookUp(const char *symbol) const;

  const char *name = nullptr;
  void *handle = nullptr;
};

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_SHAREDLIBRARY_H
