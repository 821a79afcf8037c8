//===- sweep-capi-test.c - Uses the C API from C --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// sweep-capi-test LIBRARY_DIR OUTPUT prints what capi.test checks, and writes a
// compiled library to OUTPUT.
//
//===----------------------------------------------------------------------===//

#include "sweep-c/Compiler.h"

#include "mlir-c/Diagnostics.h"
#include "mlir-c/RegisterEverything.h"

#include <stdio.h>

static const char source[] =
    "func.func @sum(%x: tensor<?xi32>) -> tensor<i32> {\n"
    "  %out = tensor.empty() : tensor<i32>\n"
    "  %sum = sweep.reduce ins(%x : tensor<?xi32>) outs(%out : tensor<i32>)\n"
    "    dims = [0] combine (%l: i32, %r: i32) {\n"
    "      %s = arith.addi %l, %r : i32\n"
    "      sweep.yield %s : i32\n"
    "    }\n"
    "  return %sum : tensor<i32>\n"
    "}\n";

static MlirStringRef ref(const char *text) {
  return mlirStringRefCreateFromCString(text);
}

static void writeTo(MlirStringRef bytes, void *file) {
  fwrite(bytes.data, 1, bytes.length, file);
}

static MlirLogicalResult printDiagnostic(MlirDiagnostic diagnostic,
                                         void *file) {
  mlirDiagnosticPrint(diagnostic, writeTo, file);
  return mlirLogicalResultSuccess();
}

static void report(const char *name, MlirLogicalResult result) {
  printf("\n%s: %s\n", name,
         mlirLogicalResultIsSuccess(result) ? "succeeded" : "failed");
}

static MlirContext createContext(void (*fill)(MlirDialectRegistry)) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  fill(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextAttachDiagnosticHandler(context, printDiagnostic, stdout, NULL);
  return context;
}

static void testHandle(void) {
  MlirContext context = mlirContextCreate();
  MlirStringRef scan = ref("sweep.scan");
  printf("before loading: %d\n",
         mlirContextIsRegisteredOperation(context, scan));
  MlirDialectHandle handle = mlirGetDialectHandle__sweep__();
  mlirDialectHandleLoadDialect(handle, context);
  writeTo(mlirDialectHandleGetNamespace(handle), stdout);
  printf(" loaded: %d\n", mlirContextIsRegisteredOperation(context, scan));
  mlirContextDestroy(context);
}

/// Runs `pm`, prints the result, and destroys `pm`.
static void run(const char *name, MlirContext context, MlirPassManager pm) {
  MlirModule module = mlirModuleCreateParse(context, ref(source));
  report(name, mlirPassManagerRunOnOp(pm, mlirModuleGetOperation(module)));
  mlirOperationPrint(mlirModuleGetOperation(module), writeTo, stdout);
  mlirModuleDestroy(module);
  mlirPassManagerDestroy(pm);
}

static void printPipeline(const char *name, MlirContext context,
                          SweepPipelineOptions options) {
  MlirPassManager pm = mlirPassManagerCreate(context);
  MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(pm);
  MlirLogicalResult added = sweepAddPipeline(passes, &options, writeTo, stdout);
  report(name, added);
  if (mlirLogicalResultIsSuccess(added))
    mlirPrintPassPipeline(passes, writeTo, stdout);
  mlirPassManagerDestroy(pm);
}

static void registerForPasses(MlirDialectRegistry registry) {
  mlirRegisterAllDialects(registry);
  sweepRegisterDialect(registry);
}

static void testPasses(void) {
  MlirContext context = createContext(registerForPasses);

  MlirPassManager pm = mlirPassManagerCreate(context);
  mlirPassManagerAddOwnedPass(pm, mlirCreateSweepSweepBufferize());
  run("one pass", context, pm);

  pm = mlirPassManagerCreate(context);
  SweepPipelineOptions cuda = {.target = ref("cuda:sm_90")};
  sweepAddPipeline(mlirPassManagerGetAsOpPassManager(pm), &cuda, writeTo,
                   stdout);
  run("pipeline", context, pm);

  sweepRegisterPasses();
  pm = mlirPassManagerCreate(context);
  mlirOpPassManagerAddPipeline(mlirPassManagerGetAsOpPassManager(pm),
                               ref("sweep-pipeline{target=hip:gfx942}"),
                               writeTo, stdout);
  run("by name", context, pm);

  printPipeline("defaults", context, (SweepPipelineOptions){0});
  printPipeline(
      "options", context,
      (SweepPipelineOptions){.target = ref("opencl:cpu"),
                             .scheduleFor = ref("cuda:sm_90"),
                             .tuning = ref("scan-loads=8"),
                             .disabledPasses =
                                 ref("sweep-select-partials,sweep-widen-flags"),
                             .strict = true});
  printPipeline("bad target", context,
                (SweepPipelineOptions){.target = ref("abacus")});
  mlirContextDestroy(context);
}

static void compile(const char *name, SweepCompileOptions options, FILE *file) {
  MlirContext context = createContext(sweepRegisterCompiler);
  MlirModule module = mlirModuleCreateParse(context, ref(source));
  report(name, sweepCompile(module, &options, writeTo, file));
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

int main(int argc, char **argv) {
  FILE *library = argc == 3 ? fopen(argv[2], "wb") : NULL;
  if (!library)
    return 1;
  testHandle();
  testPasses();
  compile("header", (SweepCompileOptions){.artifact = SweepArtifactHeader},
          stdout);
  compile("PTX",
          (SweepCompileOptions){.pipeline.target = ref("cuda:sm_90"),
                                .artifact = SweepArtifactAssembly},
          stdout);
  compile("bad entry", (SweepCompileOptions){.entry = ref("product")}, stdout);
  compile("bad artifact",
          (SweepCompileOptions){.artifact = SweepArtifactBinary + 1}, stdout);
  compile(
      "library",
      (SweepCompileOptions){.withReference = true, .libraryDir = ref(argv[1])},
      library);
  return fclose(library);
}
