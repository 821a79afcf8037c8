//===- Pipeline.h - From folds to upstream dialects -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PIPELINE_PIPELINE_H
#define SWEEP_PIPELINE_PIPELINE_H

#include "sweep/Target/Description.h"

#include "mlir/Pass/PassManager.h"

namespace sweep {

struct PipelineOptions {
  std::string target = "host";
  std::string scheduleFor;
  /// Settings such as "scan-loads=8".
  llvm::SmallVector<std::string> tuning;
  /// Passes to leave out: `sweep-fuse`, `sweep-chain` or the rewrites.
  std::vector<std::string> disabledPasses;
  /// A linalg body that cannot be regrouped is an error.
  bool strict = false;
};

/// Adds all of `sweep-pipeline`, which takes linalg and Sweep's ops to kernels
/// and launches in upstream dialects. `pm` must run on a module.
llvm::Error addPipeline(mlir::OpPassManager &pm,
                        const PipelineOptions &options);

/// Adds the passes that import and fuse, and leave every fold on memrefs. For a
/// library, no linalg op may remain, and each call is checked.
void addFrontEnd(mlir::OpPassManager &pm, const PipelineOptions &options,
                 bool forLibrary);

/// Adds the schedule and the rewrites, which leave upstream dialects only.
llvm::Error addScheduling(mlir::OpPassManager &pm,
                          const PipelineOptions &options);

/// Registers the dialect, with its bufferization models.
void registerDialect(mlir::DialectRegistry &registry);

/// Registers every pass, and `sweep-pipeline`.
void registerPasses();

} // namespace sweep

#endif // SWEEP_PIPELINE_PIPELINE_H
