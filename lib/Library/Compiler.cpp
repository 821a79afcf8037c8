//===- Compiler.cpp - From a module to a library --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Library/Compiler.h"

#include "Steps.h"
#include "sweep/Dialect/Sweep.h"
#include "sweep/Schedule/Schedule.h"
#include "sweep/Support/DimOps.h"
#include "sweep/Target/Backend.h"
#include "sweep/Target/CodeGen.h"
#include "sweep/Target/KernelPlaces.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace mlir;
using namespace sweep;

void sweep::registerCompiler(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerDialect(registry);
  func::registerInlinerExtension(registry);
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  registerROCDLDialectTranslation(registry);
}

namespace {
class Compiler {
public:
  Compiler(ModuleOp module, const CompileOptions &options, const Target &target)
      : module(module), options(options), target(target),
        backend(Backend::create(target)), places(module) {}

  FailureOr<std::string> run();

private:
  LogicalResult selectEntry();
  LogicalResult bufferize();
  LogicalResult schedule();
  FailureOr<std::string> emitKernels(llvm::Module &kernels);
  FailureOr<std::string> emitObject(std::unique_ptr<llvm::Module> kernels);

  template <typename T>
  FailureOr<T> report(llvm::Expected<T> result) {
    if (!result)
      return places.report(result.takeError());
    return std::move(*result);
  }

  ModuleOp module;
  const CompileOptions &options;
  const Target &target;
  std::unique_ptr<Backend> backend;
  KernelPlaces places;
  Interface interface;
  llvm::LLVMContext llvmContext;
};
} // namespace

LogicalResult Compiler::selectEntry() {
  if (options.entry.empty())
    return success();
  SmallVector<std::string> others;
  bool found = false;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.getName() == options.entry) {
      found = function.isPublic();
    } else if (function.isPublic()) {
      others.push_back(function.getName().str());
      function.setPrivate();
    }
  }
  if (found)
    return success();
  return emitError(module.getLoc())
         << "there is no public function '" << options.entry
         << "'; expected one of " << llvm::join(others, ", ");
}

static void addConversionsToLinalg(OpPassManager &pm) {
  // Upstream's lowering crashes on a result type less exact than it could be.
  pm.addPass(tosa::createTosaInferShapesPass());
  pm.addPass(tosa::createTosaToLinalgNamed());
  pm.addPass(tosa::createTosaToLinalg());
  pm.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  pm.addPass(createTosaToTensorPass());
  pm.addPass(createConvertElementwiseToLinalgPass());
}

/// Leaves one function for each entry, in order, with its folds on memrefs.
LogicalResult Compiler::bufferize() {
  for (Operation &op : module)
    if (!isa<func::FuncOp, memref::GlobalOp>(op))
      return op.emitOpError("is not supported at the top of a compiled module");
  PassManager inliner(module.getContext());
  inliner.addPass(createInlinerPass());
  inliner.addPass(createSymbolDCEPass());
  if (failed(verifyDimOps(module)) || failed(inliner.run(module)))
    return failure();
  WalkResult calls = module.walk([](CallOpInterface call) -> WalkResult {
    return call.emitOpError(
        "calls a function that is recursive or has no body");
  });
  PassManager bufferizer(module.getContext());
  addConversionsToLinalg(bufferizer.nest<func::FuncOp>());
  addFrontEnd(bufferizer, options.pipeline, /*forLibrary=*/true);
  return failure(calls.wasInterrupted() || failed(bufferizer.run(module)));
}

LogicalResult Compiler::schedule() {
  // The user's names would clash with those of the functions that bodies call.
  SymbolTable symbols(module);
  SmallVector<func::FuncOp> bodies;
  for (Entry &entry : interface.entries) {
    bodies.push_back(symbols.lookup<func::FuncOp>(entry.name));
    entry.body = entry.symbol + ".body";
  }
  for (auto [entry, body] : llvm::zip_equal(interface.entries, bodies))
    body.setName(entry.body);
  for (auto [entry, body] : llvm::zip_equal(interface.entries, bodies)) {
    insertViewChecks(body);
    if (failed(makeBody(body, entry)))
      return failure();
    if (options.withReference)
      addReference(body, entry);
    insertFoldChecks(body);
  }

  PassManager pm(module.getContext());
  if (llvm::Error error = addScheduling(pm, options.pipeline))
    return emitError(module.getLoc(), llvm::toString(std::move(error)));
  return failure(failed(pm.run(module)) ||
                 failed(bindMemory(module, interface)) ||
                 failed(bindLaunches(module, interface)));
}

FailureOr<std::string> Compiler::emitKernels(llvm::Module &kernels) {
  if (options.artifact == Artifact::LLVM) {
    std::string text;
    llvm::raw_string_ostream(text) << kernels;
    return text;
  }
  return report(backend->emit(kernels, options.artifact == Artifact::Assembly
                                           ? Backend::Output::Assembly
                                           : Backend::Output::Binary));
}

FailureOr<std::string>
Compiler::emitObject(std::unique_ptr<llvm::Module> kernels) {
  auto machine = report(createBaselineHostMachine(target.platform));
  FailureOr<std::string> image =
      kernels ? report(backend->emit(*kernels, Backend::Output::Image))
              : std::string();
  if (failed(machine) || failed(image))
    return failure();
  std::unique_ptr<llvm::Module> host = translateBodies(module, llvmContext);
  if (!host)
    return failure();
  optimizeFor(**machine, *host);
  if (kernels && target.backend == Target::Backend::Host &&
      llvm::Linker::linkModules(*host, std::move(kernels)))
    return emitError(module.getLoc(), "cannot link the kernels");
  addEntryPoints(*host, interface, target, *image);
  return report(
      generateCode(**machine, *host, llvm::CodeGenFileType::ObjectFile));
}

FailureOr<std::string> Compiler::run() {
  if (failed(selectEntry()))
    return failure();
  FailureOr<std::vector<Entry>> entries = describeEntries(module);
  if (failed(entries) || failed(bufferize()))
    return failure();
  interface.entries = std::move(*entries);
  if (options.artifact == Artifact::Header)
    return writeHeader(interface, target);
  if (options.artifact == Artifact::Plan) {
    std::string text;
    llvm::raw_string_ostream os(text);
    if (failed(printPlans(module, target.capabilities, os)))
      return failure();
    return text;
  }

  if (failed(schedule()))
    return failure();
  places = KernelPlaces(module);
  std::unique_ptr<llvm::Module> kernels;
  for (auto scheduled : llvm::to_vector(module.getOps<gpu::GPUModuleOp>())) {
    if (!interface.kernels.empty()) {
      kernels = backend->translate(scheduled, llvmContext);
      if (!kernels)
        return failure();
    }
    scheduled.erase();
  }
  if (options.artifact != Artifact::Library &&
      options.artifact != Artifact::Object) {
    if (!kernels)
      return emitError(module.getLoc(), "there is no kernel to emit");
    return emitKernels(*kernels);
  }

  FailureOr<std::string> object = emitObject(std::move(kernels));
  if (failed(object) || options.artifact == Artifact::Object)
    return object;
  return report(linkLibrary(*object, options.libraryDir));
}

static llvm::Expected<Target> chooseTarget(const CompileOptions &options) {
  llvm::Expected<Target> target =
      Target::parse(options.pipeline.target, options.pipeline.scheduleFor,
                    options.pipeline.tuning);
  if (!target)
    return target;
  Platform platform = options.platform.value_or(target->platform);
  if (target->backend == Target::Backend::Host && platform != target->platform)
    return llvm::createStringError(
        target->getName() +
        " is not a CPU of that platform; host:apple-m1 is one of arm64 macOS");
  if (platform != Platform::X86Linux && options.artifact == Artifact::Library)
    return llvm::createStringError(
        "only x86-64 Linux libraries can be linked here; use --emit obj, and "
        "link with libSweepCall.a on macOS");
  target->platform = platform;
  return target;
}

FailureOr<std::string> sweep::compile(ModuleOp module,
                                      const CompileOptions &options) {
  llvm::Expected<Target> target = chooseTarget(options);
  if (!target)
    return emitError(UnknownLoc::get(module.getContext()),
                     llvm::toString(target.takeError()));
  module.getContext()
      ->loadDialect<affine::AffineDialect, cf::ControlFlowDialect,
                    complex::ComplexDialect, LLVM::LLVMDialect,
                    math::MathDialect, memref::MemRefDialect, NVVM::NVVMDialect,
                    ROCDL::ROCDLDialect, scf::SCFDialect, SweepDialect,
                    vector::VectorDialect>();
  return Compiler(module, options, *target).run();
}
