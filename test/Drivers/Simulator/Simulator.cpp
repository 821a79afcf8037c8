//===- Simulator.cpp - Runs a GPU's final IR on the CPU -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../../../lib/Target/Legalize/Steps.h"
#include "Workgroup.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <fstream>

using namespace llvm;
using namespace sweep::simulator;

template <typename T>
static T require(Expected<T> result) {
  if (!result)
    refuse(toString(result.takeError()));
  return std::move(*result);
}

namespace {
class CompiledKernel {
public:
  CompiledKernel(const std::string &source, const std::string &name,
                 const Machine &machine);
  void run(std::span<const uint64_t> arguments, uint32_t groups,
           uint32_t groupSize) const;

private:
  void defineStandIns(const Module &module);

  std::string name;
  Machine machine;
  std::unique_ptr<orc::LLJIT> jit;
  Signature signature;
  void (*entry)(const uint64_t *);
};
} // namespace

CompiledKernel::CompiledKernel(const std::string &source,
                               const std::string &name, const Machine &machine)
    : name(name), machine(machine) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder host =
      require(orc::JITTargetMachineBuilder::detectHost());
  host.setCodeGenOptLevel(CodeGenOptLevel::None);
  jit = require(orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());

  auto context = std::make_unique<LLVMContext>();
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module =
      parseIR({source, name}, diagnostic, *context);
  if (!module)
    refuse(diagnostic.getMessage());
  Function *kernel = module->getFunction(name);
  if (!kernel)
    refuse("there is no kernel " + name);
  signature = retarget(*kernel, machine);
  module->setTargetTriple(jit->getTargetTriple());
  module->setDataLayout(jit->getDataLayout());
  // x86's own bfloat flushes subnormals.
  cantFail(sweep::legalize::emulateFloats(*kernel, /*alsoHalf=*/false));

  defineStandIns(*module);
  cantFail(jit->addIRModule({std::move(module), std::move(context)}));
  entry = require(jit->lookup(kEntryName)).toPtr<decltype(entry)>();
}

void CompiledKernel::defineStandIns(const Module &module) {
  orc::SymbolMap symbols;
  for (const Function &function : module) {
    StringRef name = function.getName();
    if (!name.consume_front(kStandInPrefix) || function.use_empty())
      continue;
    void *standIn = findStandIn(name);
    if (!standIn)
      refuse("no stand-in for " + name);
    symbols[jit->mangleAndIntern(function.getName())] = {
        orc::ExecutorAddr::fromPtr(standIn), JITSymbolFlags::Callable};
  }
  cantFail(jit->getMainJITDylib().define(orc::absoluteSymbols(symbols)));
}

void CompiledKernel::run(std::span<const uint64_t> arguments, uint32_t groups,
                         uint32_t groupSize) const {
  if ((signature.arguments && signature.arguments != arguments.size()) ||
      (signature.groupSize && signature.groupSize != groupSize))
    refuse("a launch does not fit its kernel's signature");
  if (const char *path = std::getenv("SWEEP_SIMULATOR_LOG"))
    std::ofstream(path, std::ios::app) << name << '\n';
  runLaunch(machine, name, groups, groupSize, [&] { entry(arguments.data()); });
}

Kernel sweep::simulator::loadKernel(const std::string &module,
                                    const std::string &name, Machine machine) {
  auto compiled = std::make_shared<std::optional<CompiledKernel>>();
  return [=](std::span<const uint64_t> arguments, uint32_t groups,
             uint32_t groupSize) {
    if (!*compiled)
      compiled->emplace(module, name, machine);
    (*compiled)->run(arguments, groups, groupSize);
  };
}
