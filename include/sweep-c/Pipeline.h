//===- Pipeline.h - The dialect and its passes, from C ------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The counterpart of sweep/Pipeline/Pipeline.h, for use with MLIR's C API.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_C_PIPELINE_H
#define SWEEP_C_PIPELINE_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

// For each pass, such as sweep-widen-flags: mlirCreateSweepSweepWidenFlags and
// mlirRegisterSweepSweepWidenFlags.
#include "sweep/Passes.capi.h.inc"

#ifdef __cplusplus
extern "C" {
#endif

/// The dialect alone, which is enough to parse, build and print its ops.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Sweep, sweep);

/// Registers the dialect with the models that the passes rely on.
MLIR_CAPI_EXPORTED void sweepRegisterDialect(MlirDialectRegistry registry);

/// Registers every pass, and `sweep-pipeline`.
MLIR_CAPI_EXPORTED void sweepRegisterPasses(void);

/// A field that is zero or empty has its default.
typedef struct SweepPipelineOptions {
  /// Such as "cuda:sm_90". By default "host".
  MlirStringRef target;
  MlirStringRef scheduleFor;
  /// Settings such as "scan-loads=8", separated by commas.
  MlirStringRef tuning;
  /// `sweep-fuse` or rewrites to leave out, separated by commas.
  MlirStringRef disabledPasses;
  /// A linalg body that cannot be regrouped is an error.
  bool strict;
} SweepPipelineOptions;

/// Adds all of `sweep-pipeline` to `pm`, which must run on a module. If an
/// option is wrong, tells `onError` why and fails; `pm` is then incomplete.
MLIR_CAPI_EXPORTED MlirLogicalResult
sweepAddPipeline(MlirOpPassManager pm, const SweepPipelineOptions *options,
                 MlirStringCallback onError, void *userData);

#ifdef __cplusplus
}
#endif

#endif // SWEEP_C_PIPELINE_H
