//===- Pipeline.cpp - From folds to upstream dialects ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Pipeline/Pipeline.h"

#include "sweep/Dialect/Sweep.h"
#include "sweep/Passes.h"

#include "mlir/Pass/PassOptions.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace sweep;

static void addCleanup(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

constexpr StringLiteral kFuse = "sweep-fuse", kChain = "sweep-chain";

void sweep::addFrontEnd(OpPassManager &pm, const PipelineOptions &options,
                        bool forLibrary) {
  SweepImportOptions import = {.strict = options.strict, .all = forLibrary};
  pm.addPass(createSweepImport(import));
  addCleanup(pm);
  if (!llvm::is_contained(options.disabledPasses, kFuse)) {
    pm.addPass(createSweepFuse({.checkedOverlap = forLibrary}));
    pm.addPass(createCanonicalizerPass());
  }
  pm.addPass(createSweepBufferize());
  // Ops such as tensor.pad bufferize to linalg.
  if (forLibrary)
    pm.addPass(createSweepImport(import));
  addCleanup(pm);
  if (!llvm::is_contained(options.disabledPasses, kChain))
    pm.addPass(createSweepChain());
}

llvm::Error sweep::addScheduling(OpPassManager &pm,
                                 const PipelineOptions &options) {
  llvm::Expected<Target> target =
      Target::parse(options.target, options.scheduleFor, options.tuning);
  if (!target)
    return target.takeError();

  std::unique_ptr<Pass> rewrites[] = {
      createSweepSelectPartials(),
      createSweepWidenFlags({target->workgroupFlagBits}),
      createSweepExpandBroadcast()};
  auto names = llvm::map_to_vector(
      rewrites, [](const auto &pass) { return pass->getArgument(); });
  names.append({kFuse, kChain});
  for (const std::string &name : options.disabledPasses)
    if (!llvm::is_contained(names, name))
      return llvm::createStringError("cannot disable '" + name +
                                     "'; expected one of " +
                                     llvm::join(names, ", "));

  pm.addPass(createSweepSchedule(
      {options.target, options.scheduleFor, options.tuning}));
  for (std::unique_ptr<Pass> &pass : rewrites)
    if (!llvm::is_contained(options.disabledPasses, pass->getArgument()))
      pm.addPass(std::move(pass));
  pm.addPass(createSweepLowerKernelOps());
  addCleanup(pm);
  return llvm::Error::success();
}

llvm::Error sweep::addPipeline(OpPassManager &pm,
                               const PipelineOptions &options) {
  addFrontEnd(pm, options, /*forLibrary=*/false);
  return addScheduling(pm, options);
}

void sweep::registerDialect(DialectRegistry &registry) {
  registry.insert<SweepDialect>();
  registerBufferizationModels(registry);
}

namespace {
struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  Option<std::string> target{*this, "target", llvm::cl::init("host"),
                             llvm::cl::desc("The target, such as cuda:sm_90")};
  Option<std::string> scheduleFor{
      *this, "schedule-for",
      llvm::cl::desc("Use this target's schedules instead")};
  ListOption<std::string> tuning{
      *this, "tuning", llvm::cl::desc("Settings such as scan-loads=8")};
  ListOption<std::string> disable{
      *this, "disable", llvm::cl::desc("Optimising passes to leave out")};
  Option<bool> strict{
      *this, "strict",
      llvm::cl::desc("A linalg body that cannot be regrouped is an error")};
};
} // namespace

void sweep::registerPasses() {
  registerSweepPasses();
  // PassPipelineRegistration has no way to report a bad option.
  auto build = [](OpPassManager &pm, StringRef text,
                  function_ref<LogicalResult(const Twine &)> fail) {
    PipelineFlags flags;
    if (failed(flags.parseFromString(text)))
      return failure();
    llvm::Error error =
        addPipeline(pm, {flags.target,
                         flags.scheduleFor,
                         {flags.tuning.begin(), flags.tuning.end()},
                         {flags.disable.begin(), flags.disable.end()},
                         flags.strict});
    return error ? fail(llvm::toString(std::move(error))) : success();
  };
  registerPassPipeline(
      "sweep-pipeline",
      "Lowers reduce, scan and linalg's reductions to kernels in upstream "
      "dialects",
      build, [](auto handleOptions) { handleOptions(PipelineFlags()); });
}
