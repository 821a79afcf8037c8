//===- Compiler.h - From a module to a library, from C ------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The counterpart of sweep/Library/Compiler.h, for use with MLIR's C API.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_C_COMPILER_H
#define SWEEP_C_COMPILER_H

#include "sweep-c/Pipeline.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The choices of `sweep-compile --emit`.
typedef enum SweepArtifact {
  SweepArtifactLibrary,
  SweepArtifactObject,
  SweepArtifactHeader,
  SweepArtifactPlan,
  SweepArtifactLLVM,
  SweepArtifactAssembly,
  SweepArtifactBinary,
} SweepArtifact;

/// A field that is zero or empty has its default.
typedef struct SweepCompileOptions {
  SweepPipelineOptions pipeline;
  SweepArtifact artifact;
  /// If not empty, the only public function to compile.
  MlirStringRef entry;
  /// Adds the serial reference to the library, for `sweep-run --check`.
  bool withReference;
  /// The folder of libSweepCall.a and libsweep_rt.so, which a library needs.
  MlirStringRef libraryDir;
} SweepCompileOptions;

/// Registers what `sweepCompile` needs, and every upstream dialect.
MLIR_CAPI_EXPORTED void sweepRegisterCompiler(MlirDialectRegistry registry);

/// Passes the artifact's bytes to `write`, and leaves `module` lowered. Reports
/// failures as diagnostics.
MLIR_CAPI_EXPORTED MlirLogicalResult
sweepCompile(MlirModule module, const SweepCompileOptions *options,
             MlirStringCallback write, void *userData);

#ifdef __cplusplus
}
#endif

#endif // SWEEP_C_COMPILER_H
