//===- Compiler.h - From a module to a library ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIBRARY_COMPILER_H
#define SWEEP_LIBRARY_COMPILER_H

#include "sweep/Pipeline/Pipeline.h"
#include "sweep/Target/Description.h"

#include "mlir/IR/BuiltinOps.h"

namespace sweep {

enum class Artifact { Library, Object, Header, Plan, LLVM, Assembly, Binary };

struct CompileOptions {
  PipelineOptions pipeline;
  Artifact artifact = Artifact::Library;
  /// If not empty, the only public function to compile.
  std::string entry;
  /// Adds the serial reference to the library, for `sweep-run --check`.
  bool withReference = false;
  /// By default the target's own, which for a GPU is x86-64 Linux.
  std::optional<Platform> platform;
  /// The folder of libSweepCall.a and libsweep_rt.so.
  std::string libraryDir;
};

/// Registers what `compile` needs, and every upstream dialect.
void registerCompiler(mlir::DialectRegistry &registry);

/// Gives the artifact's bytes, and leaves `module` lowered. Reports failures as
/// diagnostics.
mlir::FailureOr<std::string> compile(mlir::ModuleOp module,
                                     const CompileOptions &options);

} // namespace sweep

#endif // SWEEP_LIBRARY_COMPILER_H
