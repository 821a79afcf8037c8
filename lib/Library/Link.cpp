//===- Link.cpp - Linking a library with lld ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "sweep/Target/CodeGen.h"

llvm::Expected<std::string> sweep::linkLibrary(llvm::StringRef object,
                                               llvm::StringRef libraryDir) {
  std::string dir = libraryDir.str();
  // A function of the user's must not be replaced by another library's.
  return runLinker(object,
                   {"-shared", "-Bsymbolic", SWEEP_UNDEFINED, "--eh-frame-hdr",
                    "--gc-sections", "--exclude-libs=ALL", "-rpath=$ORIGIN",
                    "-rpath=" + dir, dir + "/libSweepCall.a", SWEEP_BUILTINS,
                    dir + "/libsweep_rt.so", "--as-needed", SWEEP_LIBMVEC,
                    SWEEP_LIBM, SWEEP_LIBC});
}
