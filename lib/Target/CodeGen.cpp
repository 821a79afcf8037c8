//===- CodeGen.cpp - Driving LLVM's back ends and tools -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/CodeGen.h"

#include "sweep/Support/StagedFile.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

Expected<std::unique_ptr<TargetMachine>>
sweep::createTargetMachine(StringRef triple, StringRef cpu,
                           StringRef features) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  std::string error;
  const llvm::Target *target =
      TargetRegistry::lookupTarget(Triple(triple), error);
  if (!target)
    return createStringError(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      Triple(triple), cpu, features, options, Reloc::PIC_));
}

Expected<std::unique_ptr<TargetMachine>>
sweep::createBaselineHostMachine(Platform platform) {
  if (platform == Platform::Arm64MacOS)
    return createTargetMachine("arm64-apple-macosx14.0.0", "apple-m1", "");
  return createTargetMachine("x86_64-unknown-linux-gnu", "x86-64", "");
}

void sweep::runPasses(
    Module &module, TargetMachine *machine, const PipelineTuningOptions &tuning,
    function_ref<void(PassBuilder &, ModulePassManager &)> populate) {
  // LLVM 22's VectorCombine takes the wrong lane from vectors of odd integers.
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef pass, const Any &) { return pass != "VectorCombinePass"; });

  TargetLibraryInfoImpl noLibrary(module.getTargetTriple());
  noLibrary.disableAllFunctions();

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  if (!machine)
    functions.registerPass([&] { return TargetLibraryAnalysis(noLibrary); });
  PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  populate(builder, passes);
  passes.run(module, modules);
}

static void setTarget(TargetMachine &machine, Module &module) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
}

Error sweep::linkMathLibrary(TargetMachine &machine, Module &module,
                             const MathLibrary &library) {
  auto needed = find_if(module, [&](Function &function) {
    return function.getName().starts_with(library.prefix);
  });
  if (needed == module.end())
    return Error::success();

  SMDiagnostic diagnostic;
  std::unique_ptr<Module> functions =
      getLazyIRFileModule(library.path, diagnostic, module.getContext());
  if (!functions)
    return createStringError(
        needed->getName().drop_front(library.prefix.size()) + " needs " +
        library.name + ", but " + library.path +
        " gave: " + diagnostic.getMessage() + "; " + library.advice);
  setTarget(machine, module);
  setTarget(machine, *functions);

  auto internalize = [](Module &linked, const StringSet<> &names) {
    internalizeModule(linked, [&](const GlobalValue &value) {
      return !names.contains(value.getName());
    });
  };
  if (Linker::linkModules(module, std::move(functions), Linker::LinkOnlyNeeded,
                          internalize))
    return createStringError("cannot link " + library.path);
  return Error::success();
}

void sweep::optimizeFor(TargetMachine &machine, Module &module, bool unrolls) {
  setTarget(machine, module);
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = false;
  tuning.LoopUnrolling = unrolls;
  runPasses(module, &machine, tuning,
            [](PassBuilder &builder, ModulePassManager &passes) {
              passes =
                  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2);
            });
}

Expected<std::string> sweep::generateCode(TargetMachine &machine,
                                          Module &module,
                                          CodeGenFileType type) {
  SmallString<0> code;
  raw_svector_ostream stream(code);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    return createStringError("LLVM cannot emit this kind of file for " +
                             machine.getTargetTriple().str());
  passes.run(module);
  return std::string(code);
}

Expected<std::string> sweep::runTool(StringRef program, StringRef input,
                                     ArrayRef<std::string> arguments) {
  SmallString<128> inputPath, outputPath;
  FileRemover removers[2];
  for (auto [path, remover] :
       zip(std::array{&inputPath, &outputPath}, removers)) {
    if (std::error_code error =
            sys::fs::createTemporaryFile("sweep", "", *path))
      return createFileError("a temporary file", error);
    remover.setFile(*path);
  }
  if (Error error = writeWhole(inputPath, input))
    return error;

  SmallVector<StringRef> command = {program, inputPath};
  append_range(command, arguments);
  command.append({"-o", outputPath});
  std::string reason;
  if (sys::ExecuteAndWait(program, command, std::nullopt, {}, 0, 0, &reason))
    return createStringError(program + " failed" +
                             (reason.empty() ? "" : ": ") + reason);
  ErrorOr<std::unique_ptr<MemoryBuffer>> output =
      MemoryBuffer::getFile(outputPath);
  if (!output)
    return createFileError(outputPath, output.getError());
  return (*output)->getBuffer().str();
}

Expected<std::string> sweep::runLinker(StringRef object,
                                       ArrayRef<std::string> arguments) {
  return runTool(SWEEP_LLD, object, arguments);
}
