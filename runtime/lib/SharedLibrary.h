//===- SharedLibrary.h - A driver opened at run time ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_SHAREDLIBRARY_H
#define SWEEP_RUNTIME_SHAREDLIBRARY_H

namespace sweep::rt {

/// Stays loaded for good: drivers start threads and register exit handlers.
class SharedLibrary {
public:
  /// Fails with SWEEP_UNAVAILABLE, ending the message with `advice`.
  SharedLibrary(const char *name, const char *advice);

  template <typename Function>
  void bind(Function *&function, const char *symbol) const {
    function = reinterpret_cast<Function *>(lookUp(symbol));
  }

private:
  void *lookUp(const char *symbol) const;

  const char *name;
  void *handle;
};

} // namespace sweep::rt

#endif // SWEEP_RUNTIME_SHAREDLIBRARY_H
