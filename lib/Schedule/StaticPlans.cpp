//===- StaticPlans.cpp - Planning at compile time -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StaticPlans.h"

#include "Chain.h"
#include "sweep/Schedule/Schedule.h"

#include "llvm/Support/MathExtras.h"

#include <deque>

using namespace mlir;
using namespace sweep;

StaticPlans::StaticPlans(const Fold &fold, const plan::Problem &problem) {
  plan::sweep_plan(&fold.spec, &problem, &preferred);
  for (auto [position, operand] : llvm::enumerate(fold.operands)) {
    plan::Problem shifted = problem;
    shifted.operands[position].address +=
        fold.spec.operands[position].elementBytes;
    plan::Plan other;
    plan::sweep_plan(&fold.spec, &shifted, &other);
    if (other.kernel != preferred.kernel &&
        fold.getTile(other.kernel).lanes == 1) {
      mustAlign.push_back(&operand);
      fallback = other;
    }
  }
}

/// Whether the planner's sums of static offsets and strides cannot overflow.
static bool isAddressable(MemRefType type) {
  auto fits = [](int64_t step, int64_t count) {
    return ShapedType::isDynamic(step) ||
           llvm::SaturatingMultiply<uint64_t>(llvm::AbsoluteValue(step),
                                              std::max<int64_t>(count, 1)) <
               uint64_t{1} << 48;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  return fits(offset, 1) && llvm::all_of_zip(strides, type.getShape(), fits);
}

LogicalResult sweep::verifySchedulable(FoldOpInterface op) {
  if (op->getNumResults() != 0)
    return op.emitOpError("is on tensors; run sweep-bufferize first");

  uint64_t elements = 1;
  bool hasOutputs = true;
  std::optional<int64_t> emptyDim;
  for (auto [dim, extent] : llvm::enumerate(op.getStaticShape())) {
    if (!op.isFolded(dim))
      hasOutputs &= extent > 0;
    else if (extent == 0)
      emptyDim = dim;
    if (extent > 0)
      elements = llvm::SaturatingMultiply<uint64_t>(elements, extent);
  }
  if (elements > plan::kMaxElements)
    return op.emitOpError("spans more than the limit of 2^38 elements");
  for (OpOperand *operand : op.getShapedOperands())
    if (!isAddressable(cast<MemRefType>(operand->get().getType())))
      return op.emitOpError() << op.describe(*operand)
                              << " has an offset or stride beyond any address";
  if (emptyDim && hasOutputs && !op.isScan() && op.getInit().empty() &&
      op.getNeutral().empty())
    return op.emitOpError() << "reduces dimension " << *emptyDim
                            << ", which is empty, with no 'init' or 'neutral'";
  return success();
}

static void printKernel(const Fold &fold, plan::Kernel kernel,
                        raw_ostream &os) {
  os << "  kernel " << plan::getName(kernel) << ": "
     << fold.getTile(kernel).unroll << " loads of "
     << fold.getTile(kernel).lanes << " elements\n";
}

static void printPlan(const Fold &fold, const plan::Plan &plan,
                      raw_ostream &os) {
  if (plan.kernel == plan::Kernel::None) {
    os << "  no outputs, no launch\n";
    return;
  }
  printKernel(fold, plan.kernel, os);
  for (auto [name, axis] :
       {std::pair{"kept", &plan.kept}, {"folded", &plan.folded}}) {
    os << "    " << name << ": [";
    llvm::interleaveComma(llvm::reverse(ArrayRef(axis->extents, axis->rank)),
                          os);
    os << "]\n";
  }
  os << "    grid: " << plan.blocks << " blocks x " << plan.chunks
     << " chunks\n";
  if (plan.kernel == plan::Kernel::Packed)
    os << "    vector: " << plan.packSlabs << " slabs of " << plan.packRows
       << " rows of " << plan.packColumns << " columns\n";
  if (plan.lookBackLevels > 0)
    os << "    look-back: " << plan.lookBackLevels << " levels, "
       << plan.descriptorWords << " words\n";
  if (plan.kernel == plan::Kernel::Serial)
    os << "    workgroup: " << plan.blockSteps << " slices\n";
  else if (fold.capabilities.isSimt())
    os << "    workgroup: " << plan.blockSteps << " teams of "
       << (1 << (plan.teamHigh - plan.teamLow)) << " threads\n";
  else
    os << "    workgroup: " << plan.blockSteps << " strips of "
       << plan.stripLength << ", in runs of " << plan.runLength << '\n';
  os << "    scratch: " << plan.scratchBytes << " bytes\n";
}

static void printFold(const Fold &fold, raw_ostream &os) {
  os << fold.op->getName() << " in @"
     << fold.op->getParentOfType<SymbolOpInterface>().getName() << ": "
     << (fold.spec.commutative ? "commutative" : "ordered") << ", partial (";
  llvm::interleaveComma(fold.fields, os);
  os << ")\n";

  std::optional<plan::Problem> problem = fold.getStaticProblem();
  if (!problem) {
    os << "  each call chooses one of\n";
    for (int number : llvm::seq(plan::kNumKernels))
      if (auto kernel = plan::Kernel(number); fold.getTile(kernel).lanes != 0)
        printKernel(fold, kernel, os);
    return;
  }
  StaticPlans plans(fold, *problem);
  printPlan(fold, plans.preferred, os);
  if (!plans.mustAlign.empty()) {
    os << "  or, if an operand is not aligned to 16 bytes,\n";
    printPlan(fold, plans.fallback, os);
  }
}

static void printChain(ArrayRef<const Fold *> folds, raw_ostream &os) {
  if (!haveChainKernels(folds))
    return;
  std::vector<plan::Plan> plans = planStaticChain(folds);
  if (!plans.empty())
    os << "chain of the last " << folds.size() << " ops: one kernel, in "
       << plans.front().blocks << " blocks of " << plans.front().blockSteps
       << " rows\n";
  else if (!areStatic(folds))
    os << "chain of the last " << folds.size()
       << " ops: one kernel, if a call's rows allow\n";
}

LogicalResult sweep::printPlans(ModuleOp module,
                                const Capabilities &capabilities,
                                raw_ostream &os) {
  // Reading an op's layout emits code.
  OwningOpRef<ModuleOp> copy = module.clone();
  for (ArrayRef<FoldOpInterface> ops : collectChains(*copy, capabilities)) {
    Emitter host(ops.back());
    std::deque<Fold> folds;
    for (FoldOpInterface op : ops) {
      if (failed(verifySchedulable(op)))
        return failure();
      printFold(folds.emplace_back(host, op, capabilities), os);
    }
    printChain(
        llvm::to_vector_of<const Fold *>(llvm::make_pointer_range(folds)), os);
  }
  return success();
}
