//===- sweep-compile.cpp - The compiler's command line --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Library/Compiler.h"
#include "sweep/Support/StagedFile.h"
#include "sweep/Target/Tuning.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using sweep::Artifact;
using sweep::Platform;

static cl::OptionCategory category("Options");
static cl::opt<std::string> inputPath(cl::Positional, cl::desc("<MLIR file>"),
                                      cl::cat(category));
static cl::opt<std::string>
    outputPath("o", cl::init("-"), cl::value_desc("file"),
               cl::desc("The output; text goes to stdout by default"),
               cl::cat(category));
static cl::opt<std::string>
    target("target", cl::init("host"),
           cl::desc("host, host:CPU, cuda:sm_XX, hip:gfxXXX, metal, "
                    "opencl:cpu or opencl:gpu"),
           cl::cat(category));
static cl::opt<Platform> platform(
    "platform", cl::desc("Where the host code runs"), cl::cat(category),
    cl::values(clEnumValN(Platform::X86Linux, "x86-64-linux", "The default"),
               clEnumValN(Platform::Arm64MacOS, "arm64-macos",
                          "Needs --emit obj")));
static cl::opt<std::string>
    scheduleFor("schedule-for", cl::value_desc("target"),
                cl::desc("Use this target's schedules instead"),
                cl::cat(category));
static cl::list<std::string> tuning("tuning", cl::CommaSeparated,
                                    cl::value_desc("name=value"),
                                    cl::desc("Override the chip's tuning"),
                                    cl::cat(category));
static cl::opt<bool>
    printTuning("print-tuning",
                cl::desc("Print the tuning in force, and compile nothing"),
                cl::cat(category));
static cl::opt<Artifact> artifact(
    "emit", cl::init(Artifact::Library), cl::desc("What to write"),
    cl::cat(category),
    cl::values(
        clEnumValN(Artifact::Library, "lib", "A shared library (default)"),
        clEnumValN(Artifact::Object, "obj", "The same, as an object file"),
        clEnumValN(Artifact::Header, "header", "Its C header"),
        clEnumValN(Artifact::Plan, "plan", "Each op's kernels and grid"),
        clEnumValN(Artifact::LLVM, "llvm", "The kernels' final LLVM IR"),
        clEnumValN(Artifact::Assembly, "asm",
                   "PTX, AMDGCN, AIR, SPIR-V or host assembly"),
        clEnumValN(Artifact::Binary, "binary",
                   "A cubin, hsaco, .metallib, .spv or host object")));
static cl::opt<std::string> entry("entry", cl::value_desc("function"),
                                  cl::desc("Compile only this function"),
                                  cl::cat(category));
static cl::list<std::string>
    disabledPasses("disable-pass", cl::CommaSeparated, cl::value_desc("name"),
                   cl::desc("Leave out sweep-fuse, sweep-chain or a rewrite"),
                   cl::cat(category));
static cl::opt<bool>
    strict("strict",
           cl::desc("A linalg body that cannot be regrouped is an error"),
           cl::cat(category));
static cl::opt<bool> withReference(
    "with-reference",
    cl::desc("Include the serial reference, for sweep-run --check"),
    cl::cat(category));

static std::string getLibraryDir(const char *argv0) {
  SmallString<128> path(sys::fs::getMainExecutable(argv0, &category));
  sys::path::append(path, "..", "..", "lib");
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles reduce and scan to a library\n");
  ExitOnError check("sweep-compile: error: ");
  if (printTuning) {
    sweep::Target tuned =
        check(sweep::Target::parse(target, scheduleFor, tuning));
    outs() << sweep::formatTuning(tuned.capabilities) << '\n';
    return 0;
  }
  if (inputPath.empty())
    check(createStringError("name an MLIR file, or - for standard input"));
  if (is_contained({Artifact::Library, Artifact::Object, Artifact::Binary},
                   artifact) &&
      outputPath.getNumOccurrences() == 0)
    check(createStringError("this output is not text; name a file with -o"));
  if (sys::fs::equivalent(inputPath, outputPath))
    check(createStringError("the output would overwrite the input"));

  auto file = MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!file)
    check(createFileError(inputPath, file.getError()));
  // Some editors start a file with a byte order mark, which MLIR refuses.
  StringRef source = (*file)->getBuffer();
  source.consume_front("\xEF\xBB\xBF");
  SourceMgr sources;
  sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBuffer(source, (*file)->getBufferIdentifier()),
      SMLoc());

  mlir::DialectRegistry registry;
  sweep::registerCompiler(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  mlir::SourceMgrDiagnosticHandler handler(sources, &context);
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::parseSourceFile<mlir::ModuleOp>(sources, &context);
  if (!module)
    return 1;

  mlir::FailureOr<std::string> bytes = sweep::compile(
      *module, {.pipeline = {target,
                             scheduleFor,
                             {tuning.begin(), tuning.end()},
                             disabledPasses,
                             strict},
                .artifact = artifact,
                .entry = entry,
                .withReference = withReference,
                .platform = platform.getNumOccurrences()
                                ? std::optional<Platform>(platform)
                                : std::nullopt,
                .libraryDir = getLibraryDir(argv[0])});
  if (failed(bytes))
    return 1;
  if (outputPath == "-")
    outs() << *bytes;
  else
    check(sweep::writeWhole(outputPath, *bytes));
  return 0;
}
