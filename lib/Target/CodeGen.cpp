//===- CodeGen.cpp - Driving LLVM's back ends and tools -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/CodeGen.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

Expected<std::unique_ptr<TargetMachine>>
sweep::createTargetMachine(StringRef triple, StringRef cpu,
                           StringRef features) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(Triple(triple), error);
  if (!target)
    return createStringError(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      Triple(triple), cpu, features, options, Reloc::PIC_));
}

Expected<std::unique_ptr<TargetMachine>> sweep::createBaselineHostMachine() {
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

void sweep::optimizeFor(TargetMachine &machine, Module &module) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = false;
  tuning.LoopUnrolling = false;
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
  if (Error error = writeToOutput(inputPath, [&](raw_ostream &os) {
        os << input;
        return Error::success();
      }))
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
