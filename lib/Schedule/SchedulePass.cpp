//===- SchedulePass.cpp - Host code that plans and launches ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Chain.h"
#include "Kernels.h"
#include "LookBack.h"
#include "StaticPlans.h"
#include "sweep/Passes.h"
#include "sweep/Schedule/Schedule.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <deque>

namespace sweep {
#define GEN_PASS_DEF_SWEEPSCHEDULE
#define GEN_PASS_DEF_SWEEPPRINTPLAN
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;
using plan::Plan;
using plan::Problem;

static Value readStatic(Emitter &host, const Plan &plan, size_t offset) {
  return host.i64(*reinterpret_cast<const int64_t *>(
      reinterpret_cast<const char *>(&plan) + offset));
}

namespace {
class Launcher {
public:
  Launcher(Emitter &host, FoldOpInterface op, const Capabilities &capabilities,
           gpu::GPUModuleOp kernels)
      : fold(host, op, capabilities), host(host), kernels(kernels) {}

  void emit() {
    if (std::optional<Problem> problem = fold.getStaticProblem())
      return emitStatic(StaticPlans(fold, *problem));
    emitPlanning();
    launchPlanned();
  }

  /// Has each call make a plan. Gives the addresses of a `plan::Link`.
  SmallVector<Val> emitPlanning();
  Value readPlanned(size_t offset) {
    return loadValue(host, host.offsetPointer(planned, host.i64(offset)),
                     host.getI64Type(), {8});
  }
  void launchPlanned();
  std::string getKernelName(StringRef kind);

  const Fold fold;

private:
  void emitStatic(const StaticPlans &plans);
  void launch(plan::Kernel kind, PlanReader read);

  Emitter &host;
  gpu::GPUModuleOp kernels;
  Value planned;
};
} // namespace

/// Every back end takes these characters in a symbol.
std::string Launcher::getKernelName(StringRef kind) {
  std::string name = fold.op->getName().stripDialect().str() + "_";
  StringRef function = fold.op->getParentOfType<SymbolOpInterface>().getName();
  for (char c : function.split('.').first.take_front(40))
    name += llvm::isAlnum(c) ? c : '_';
  return name + "_" + kind.str();
}

void Launcher::launch(plan::Kernel kind, PlanReader read) {
  if (kind == plan::Kernel::None)
    return;
  Val bytes = host.wrap(read(offsetof(Plan, scratchBytes)));
  Val groups = host.wrap(read(offsetof(Plan, groups)));
  Value scratch = host.emit<memref::AllocOp>(
      MemRefType::get(ShapedType::kDynamic, host.getI8Type()),
      host.toIndex(bytes), host.getI64IntegerAttr(16));
  auto build = [&](StringRef suffix, void (*emitBody)(KernelBuilder &),
                   Val count) {
    KernelBuilder k(host, kernels, getKernelName(plan::getName(kind)) + suffix,
                    fold, kind, read, scratch);
    emitBody(k);
    k.launch(count);
  };

  if (kind == plan::Kernel::Serial) {
    build("", emitSerial, groups);
  } else if (!fold.capabilities.isSimt() && suitsCpuMap(fold, kind)) {
    build("", emitCpuMap, groups);
  } else if (!fold.capabilities.isSimt()) {
    bool hasStrips = sweepsColumns(kind) || kind == plan::Kernel::NestedRows;
    build("", hasStrips ? emitCpuStrips : emitCpuRows, groups);
  } else if (kind == plan::Kernel::Slabs) {
    build("", emitSimtSlabs, groups);
  } else {
    bool isScan = fold.op.isScan();
    bool joinsInLaunch =
        isScan ? fold.spec.looksBack : fold.capabilities.fencesDevice;
    if (fold.spec.looksBack)
      host.ifThen(bytes > 0, [&] {
        build("_clear", clearScratchDescriptors,
              (bytes - 1) / (8 * fold.capabilities.groupSize) + 1);
      });
    if (!joinsInLaunch)
      host.ifThen(bytes > 0,
                  [&] { build("_chunks", emitSimtChunkFolds, groups); });
    if (!joinsInLaunch && !isScan)
      groups = host.wrap(read(offsetof(Plan, blocks)));
    build("", isScan ? emitSimtScan : emitSimtReduce, groups);
  }
  host.emit<memref::DeallocOp>(scratch);
}

void Launcher::emitStatic(const StaticPlans &plans) {
  auto follow = [&](const Plan &plan) {
    launch(plan.kernel,
           [&](size_t offset) { return readStatic(host, plan, offset); });
  };
  Val anchors = host.i64(0);
  for (const Fold::Operand *operand : plans.mustAlign)
    anchors = anchors | operand->anchor;
  host.ifThen((anchors & 15).equals(0), [&] { follow(plans.preferred); },
              [&] { follow(plans.fallback); });
}

SmallVector<Val> Launcher::emitPlanning() {
  size_t count = fold.operands.size();
  Value spec = emitConstantStruct(host, "sweep_spec", fold.spec,
                                  offsetof(plan::Spec, operands) +
                                      count * sizeof(plan::Spec::Operand));
  Value problem = emitStackBytes(host, offsetof(Problem, operands) +
                                           count * sizeof(Problem::Operand));
  planned = emitStackBytes(host, offsetof(Plan, strides) +
                                     count * sizeof(Plan::Operand));
  storeWords(host, problem, offsetof(Problem, extents), fold.extents);
  for (auto [position, operand] : llvm::enumerate(fold.operands)) {
    size_t offset =
        offsetof(Problem, operands) + position * sizeof(Problem::Operand);
    storeWords(host, problem, offset + offsetof(Problem::Operand, address),
               operand.anchor.isNull() ? host.i64(0)
                                       : fold.getAddress(operand));
    storeWords(host, problem, offset + offsetof(Problem::Operand, strides),
               operand.strides);
  }
  emitExternalCall(host, "sweep_plan", {}, {spec, problem, planned});
  return {host.getAddress(spec), host.getAddress(problem),
          host.getAddress(planned)};
}

void Launcher::launchPlanned() {
  auto read = [&](size_t offset) { return readPlanned(offset); };
  Val chosen = host.wrap(read(offsetof(Plan, kernel)));
  for (int number : llvm::seq(plan::kNumKernels))
    if (auto kind = plan::Kernel(number); fold.getTile(kind).lanes != 0)
      host.ifThen(chosen.equals(number), [&] { launch(kind, read); });
}

/// Launches `ops` where the last stands: as one kernel if their layouts allow.
static void launchAll(ArrayRef<FoldOpInterface> ops,
                      const Capabilities &capabilities,
                      gpu::GPUModuleOp kernels) {
  Emitter host(ops.back());
  std::deque<Launcher> launchers;
  SmallVector<const Fold *> folds;
  for (FoldOpInterface op : ops)
    folds.push_back(
        &launchers.emplace_back(host, op, capabilities, kernels).fold);
  auto launchAsOne = [&](function_ref<Value(size_t, size_t)> read) {
    launchChain(host, kernels, launchers.front().getKernelName("chain"), folds,
                read);
  };
  auto forEachOp = [&](void (Launcher::*emit)()) {
    for (Launcher &launcher : launchers) {
      host.setLoc(launcher.fold.op.getLoc());
      (launcher.*emit)();
    }
  };
  if (!haveChainKernels(folds))
    return forEachOp(&Launcher::emit);
  if (std::vector<Plan> plans = planStaticChain(folds); !plans.empty())
    return launchAsOne([&](size_t link, size_t offset) {
      return readStatic(host, plans[link], offset);
    });
  if (areStatic(folds))
    return forEachOp(&Launcher::emit);

  Value links = emitStackBytes(host, ops.size() * sizeof(plan::Link));
  for (auto [number, launcher] : llvm::enumerate(launchers))
    storeWords(host, links, number * sizeof(plan::Link),
               launcher.emitPlanning());
  Values isChain = emitExternalCall(host, "sweep_plan_chain", host.getI64Type(),
                                    {links, host.i64(ops.size())});
  host.ifThen(
      host.wrap(isChain.front()) > 0,
      [&] {
        launchAsOne([&](size_t link, size_t offset) {
          return launchers[link].readPlanned(offset);
        });
      },
      [&] { forEachOp(&Launcher::launchPlanned); });
}

static FailureOr<Capabilities> getCapabilities(ModuleOp module, StringRef name,
                                               StringRef scheduleFor,
                                               ArrayRef<std::string> tuning) {
  llvm::Expected<Target> target = Target::parse(name, scheduleFor, tuning);
  if (!target)
    return emitError(module.getLoc(), llvm::toString(target.takeError()));
  return target->capabilities;
}

/// Only an earlier run of the pass may have declared them.
static LogicalResult verifyReservedNames(ModuleOp module) {
  MLIRContext *context = module.getContext();
  Type pointer = LLVM::LLVMPointerType::get(context),
       word = IntegerType::get(context, 64);
  std::pair<StringRef, Type> planners[] = {
      {"sweep_plan",
       LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(context),
                                   {pointer, pointer, pointer})},
      {"sweep_plan_chain", LLVM::LLVMFunctionType::get(word, {pointer, word})}};
  auto refuse = [](Operation *op) -> LogicalResult {
    return op->emitError() << "the name @"
                           << SymbolTable::getSymbolName(op).getValue()
                           << " is reserved";
  };
  if (Operation *taken = module.lookupSymbol(kControlSymbol);
      taken && !isa<memref::GlobalOp>(taken))
    return refuse(taken);
  for (auto [name, type] : planners) {
    Operation *taken = module.lookupSymbol(name);
    auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(taken);
    if (taken && !(function && function.getFunctionType() == type))
      return refuse(taken);
  }
  return success();
}

namespace {
struct SchedulePass : sweep::impl::SweepScheduleBase<SchedulePass> {
  using SweepScheduleBase::SweepScheduleBase;

  void runOnOperation() override {
    ModuleOp root = getOperation();
    FailureOr<Capabilities> capabilities =
        getCapabilities(root, target, scheduleFor, tuning);
    if (failed(capabilities))
      return signalPassFailure();

    DenseMap<ModuleOp, gpu::GPUModuleOp> kernelsOf;
    for (ArrayRef<FoldOpInterface> ops : collectChains(root, *capabilities)) {
      if (!llvm::all_of(ops, [](FoldOpInterface op) {
            return succeeded(verifySchedulable(op));
          }))
        return signalPassFailure();
      Operation *first = ops.front();
      if (!first->getParentOfType<FunctionOpInterface>()) {
        first->emitOpError("must be inside a function");
        return signalPassFailure();
      }
      auto module = first->getParentOfType<ModuleOp>();
      gpu::GPUModuleOp &kernels = kernelsOf[module];
      if (!kernels && failed(verifyReservedNames(module)))
        return signalPassFailure();
      if (!kernels)
        kernels = addKernelModule(module);
      launchAll(ops, *capabilities, kernels);
      for (Operation *op : ops)
        op->erase();
    }
  }

  static gpu::GPUModuleOp addKernelModule(ModuleOp module) {
    OpBuilder builder(module.getContext());
    auto kernels =
        gpu::GPUModuleOp::create(builder, module.getLoc(), "sweep_kernels");
    SymbolTable(module).insert(kernels);
    module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                    builder.getUnitAttr());
    return kernels;
  }
};

struct PrintPlanPass : sweep::impl::SweepPrintPlanBase<PrintPlanPass> {
  using SweepPrintPlanBase::SweepPrintPlanBase;

  void runOnOperation() override {
    FailureOr<Capabilities> capabilities =
        getCapabilities(getOperation(), target, scheduleFor, tuning);
    if (failed(capabilities) ||
        failed(printPlans(getOperation(), *capabilities, llvm::outs())))
      signalPassFailure();
  }
};
} // namespace
