//===- Compiler.cpp - From a module to a library, from C ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep-c/Compiler.h"

#include "Options.h"
#include "sweep/Library/Compiler.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace sweep;

static std::optional<Artifact> unwrap(SweepArtifact artifact) {
  switch (artifact) {
  case SweepArtifactLibrary:
    return Artifact::Library;
  case SweepArtifactObject:
    return Artifact::Object;
  case SweepArtifactHeader:
    return Artifact::Header;
  case SweepArtifactPlan:
    return Artifact::Plan;
  case SweepArtifactLLVM:
    return Artifact::LLVM;
  case SweepArtifactAssembly:
    return Artifact::Assembly;
  case SweepArtifactBinary:
    return Artifact::Binary;
  }
  return std::nullopt;
}

void sweepRegisterCompiler(MlirDialectRegistry registry) {
  registerCompiler(*unwrap(registry));
}

MlirLogicalResult sweepCompile(MlirModule module,
                               const SweepCompileOptions *options,
                               MlirStringCallback write, void *userData) {
  std::optional<Artifact> artifact = unwrap(options->artifact);
  if (!artifact) {
    mlir::emitError(unwrap(module).getLoc())
        << static_cast<int>(options->artifact) << " is not a SweepArtifact";
    return mlirLogicalResultFailure();
  }
  mlir::FailureOr<std::string> bytes = compile(
      unwrap(module), {.pipeline = unwrap(options->pipeline),
                       .artifact = *artifact,
                       .entry = unwrap(options->entry).str(),
                       .withReference = options->withReference,
                       .libraryDir = unwrap(options->libraryDir).str()});
  if (mlir::failed(bytes))
    return mlirLogicalResultFailure();
  write(wrap(*bytes), userData);
  return mlirLogicalResultSuccess();
}
