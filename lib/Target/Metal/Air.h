//===- Air.h - From LLVM IR to Apple's AIR ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// AIR is LLVM 14's IR with typed pointers. LLVM 22 has none, so a module stays
// opaque here, with a bitcast wherever a pointer changes its pointee.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_METAL_AIR_H
#define SWEEP_LIB_TARGET_METAL_AIR_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace sweep::air {

struct Version {
  uint16_t major, minor;
};
/// Later systems load these too.
constexpr Version kMacOS = {14, 0}, kAir = {2, 6}, kLanguage = {3, 1};

/// Optimises the `spir_kernel` functions, and leaves only what Apple's compiler
/// takes.
llvm::Error legalize(llvm::Module &module);

/// Adds the metadata that Metal reads, for every kernel.
void describeKernels(llvm::Module &module);

/// Adds the bitcasts. Afterwards `getTypedType` gives each value's AIR type.
void castPointers(llvm::Module &module);
llvm::Type *getTypedType(const llvm::Value *value);

/// Each takes a legal module, and `writeBitcode` one with its metadata and
/// bitcasts.
std::string print(llvm::Module &module);
std::string writeBitcode(const llvm::Module &module);
std::string writeLibrary(const llvm::Module &module);

} // namespace sweep::air

#endif // SWEEP_LIB_TARGET_METAL_AIR_H
