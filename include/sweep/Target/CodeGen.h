//===- CodeGen.h - Driving LLVM's back ends and tools -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_CODEGEN_H
#define SWEEP_TARGET_CODEGEN_H

#include "sweep/Target/Description.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

namespace llvm {
class PipelineTuningOptions;
} // namespace llvm

namespace sweep {

/// A machine that never fuses floating-point operations by itself.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(llvm::StringRef triple, llvm::StringRef cpu,
                    llvm::StringRef features);

/// Runs the passes that `populate` adds, but never VectorCombine. With no
/// machine, no library function is assumed to exist.
void runPasses(
    llvm::Module &module, llvm::TargetMachine *machine,
    const llvm::PipelineTuningOptions &tuning,
    llvm::function_ref<void(llvm::PassBuilder &, llvm::ModulePassManager &)>
        populate);

/// Sets the module's triple and layout, and optimises it. The schedules have
/// vectorised what is worth it, and unrolled all but loops of constant length.
void optimizeFor(llvm::TargetMachine &machine, llvm::Module &module,
                 bool unrolls = false);

/// A vendor's bitcode, whose functions' names start with `prefix`.
struct MathLibrary {
  llvm::StringRef prefix, name;
  std::string path;
  llvm::StringRef advice;
};

/// Links in the functions that `module` calls. Without any, it needs no file.
llvm::Error linkMathLibrary(llvm::TargetMachine &machine, llvm::Module &module,
                            const MathLibrary &library);

llvm::Expected<std::string> generateCode(llvm::TargetMachine &machine,
                                         llvm::Module &module,
                                         llvm::CodeGenFileType type);

/// Runs `program INPUT ARGUMENTS... -o OUTPUT`, and gives the output.
llvm::Expected<std::string> runTool(llvm::StringRef program,
                                    llvm::StringRef input,
                                    llvm::ArrayRef<std::string> arguments);

/// The same with lld.
llvm::Expected<std::string> runLinker(llvm::StringRef object,
                                      llvm::ArrayRef<std::string> arguments);

/// Every CPU of a platform, for code that runs before a library has checked it.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createBaselineHostMachine(Platform platform);

} // namespace sweep

#endif // SWEEP_TARGET_CODEGEN_H
