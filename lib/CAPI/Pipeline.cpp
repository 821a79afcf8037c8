//===- Pipeline.cpp - The dialect and its passes, from C ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep-c/Pipeline.h"

#include "Options.h"
#include "sweep/Dialect/Sweep.h"
#include "sweep/Passes.h"

#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Registration.h"

using namespace sweep;

#include "sweep/Passes.capi.cpp.inc"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Sweep, sweep, SweepDialect)

void sweepRegisterDialect(MlirDialectRegistry registry) {
  registerDialect(*unwrap(registry));
}

void sweepRegisterPasses() { registerPasses(); }

static llvm::SmallVector<llvm::StringRef> splitAtCommas(MlirStringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  unwrap(list).split(items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return items;
}

PipelineOptions unwrap(const SweepPipelineOptions &options) {
  PipelineOptions result;
  if (options.target.length != 0)
    result.target = unwrap(options.target);
  result.scheduleFor = unwrap(options.scheduleFor);
  for (llvm::StringRef setting : splitAtCommas(options.tuning))
    result.tuning.emplace_back(setting);
  for (llvm::StringRef name : splitAtCommas(options.disabledPasses))
    result.disabledPasses.emplace_back(name);
  result.strict = options.strict;
  return result;
}

MlirLogicalResult sweepAddPipeline(MlirOpPassManager pm,
                                   const SweepPipelineOptions *options,
                                   MlirStringCallback onError, void *userData) {
  llvm::Error error = addPipeline(*unwrap(pm), unwrap(*options));
  if (!error)
    return mlirLogicalResultSuccess();
  std::string message = llvm::toString(std::move(error));
  onError(wrap(message), userData);
  return mlirLogicalResultFailure();
}
