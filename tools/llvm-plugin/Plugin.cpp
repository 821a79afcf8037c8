//===- Plugin.cpp - The plugin for opt and clang --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/LLVMPasses/Passes.h"

#include "llvm/Plugins/PassPlugin.h"

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Sweep", SWEEP_VERSION,
          sweep::llvm_passes::registerPasses};
}
