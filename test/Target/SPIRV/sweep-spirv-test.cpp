//===- sweep-spirv-test.cpp - Test driver for the SPIR-V emitter ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/SPIRV/Emit.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace {
enum class Output { LLVM, Assembly, Binary };
} // namespace

static cl::opt<std::string> input(cl::Positional, cl::desc("<input .ll>"),
                                  cl::init("-"));
static cl::opt<Output>
    output("emit", cl::desc("What to print"), cl::init(Output::LLVM),
           cl::values(clEnumValN(Output::LLVM, "llvm", "legalised LLVM IR"),
                      clEnumValN(Output::Assembly, "asm", "SPIR-V assembly"),
                      clEnumValN(Output::Binary, "binary", "SPIR-V binary")));

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  LLVMContext context;
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseIRFile(input, diagnostic, context);
  if (!module) {
    diagnostic.print(argv[0], errs());
    return 1;
  }

  ExitOnError orExit("error: ");
  orExit(sweep::spirv::legalizeModule(*module));
  std::string binary = orExit(sweep::spirv::emitBinary(*CloneModule(*module)));
  if (output == Output::LLVM)
    outs() << *module;
  else if (output == Output::Assembly)
    outs() << orExit(sweep::spirv::disassemble(binary));
  else
    outs() << binary;
  return 0;
}
