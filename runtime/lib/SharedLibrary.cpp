//===- SharedLibrary.cpp - A driver opened at run time --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedLibrary.h"
#include "Error.h"

#include <dlfcn.h>

using namespace sweep::rt;

SharedLibrary::SharedLibrary(std::initializer_list<const char *> names,
                             const char *advice) {
  for (const char *candidate : names) {
    name = candidate;
    handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (handle)
      return;
  }
  fail(SWEEP_UNAVAILABLE, "%s; %s", dlerror(), advice);
}

void *SharedLibrary::lookUp(const char *symbol) const {
  void *address = dlsym(handle, symbol);
  if (!address)
    fail(SWEEP_UNAVAILABLE, "%s is too old: it lacks %s", name, symbol);
  return address;
}
