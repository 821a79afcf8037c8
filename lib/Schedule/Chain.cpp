//===- Chain.cpp - Several folds in one CPU kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Chain.h"

#include "Kernels.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

SmallVector<SmallVector<FoldOpInterface>>
sweep::collectChains(Operation *root, const Capabilities &capabilities) {
  SmallVector<SmallVector<FoldOpInterface>> chains;
  root->walk([&](FoldOpInterface op) {
    Attribute mark = op->getDiscardableAttr(kChainAttr);
    if (!mark || capabilities.isSimt() || chains.empty() ||
        chains.back().back()->getBlock() != op->getBlock() ||
        chains.back().back()->getDiscardableAttr(kChainAttr) != mark)
      chains.emplace_back();
    chains.back().push_back(op);
  });
  return chains;
}

bool sweep::haveChainKernels(ArrayRef<const Fold *> folds) {
  return folds.size() > 1 && folds.front()->spec.foldedMask != 0 &&
         llvm::all_of(folds, [&](const Fold *fold) {
           int64_t mask = fold->spec.foldedMask;
           return fold->getTile(plan::getChainKernel(fold->spec)).lanes != 0 &&
                  (mask == 0 || mask == folds.front()->spec.foldedMask);
         });
}

bool sweep::areStatic(ArrayRef<const Fold *> folds) {
  return llvm::all_of(folds, [](const Fold *fold) {
    return fold->getStaticProblem().has_value();
  });
}

std::vector<Plan> sweep::planStaticChain(ArrayRef<const Fold *> folds) {
  if (!areStatic(folds))
    return {};
  std::vector<plan::Problem> problems(folds.size());
  std::vector<Plan> plans(folds.size());
  SmallVector<plan::Link> links;
  for (auto [fold, problem, plan] : llvm::zip_equal(folds, problems, plans)) {
    problem = *fold->getStaticProblem();
    plan::sweep_plan(&fold->spec, &problem, &plan);
    links.push_back({&fold->spec, &problem, &plan});
  }
  if (!plan::sweep_plan_chain(links.data(), links.size()))
    return {};
  return plans;
}

void sweep::launchChain(Emitter &host, gpu::GPUModuleOp module,
                        const Twine &name, ArrayRef<const Fold *> folds,
                        function_ref<Value(size_t, size_t)> readPlan) {
  auto getReader = [&](size_t link) {
    return [&, link](size_t offset) -> Value {
      // No row is split, and knowing so leaves out the code for that.
      return offset == offsetof(Plan, chunks) ? host.i64(1)
                                              : readPlan(link, offset);
    };
  };
  auto readFirst = getReader(0);
  KernelBuilder k(host, module, name, *folds.front(), plan::Kernel::Rows,
                  readFirst, /*scratch=*/{});
  Val share = k.plan(&Plan::groupBlocks).toI32(), first = k.groupId() * share;
  Val end = k.plan(&Plan::blocks).toI32().min(first + share);
  k.forEach(first, end, [&](Val block) {
    for (auto [link, fold] : llvm::enumerate(folds)) {
      auto read = getReader(link);
      KernelBuilder part(k, *fold, plan::getChainKernel(fold->spec), read,
                         block);
      fold->spec.foldedMask ? emitCpuRows(part) : emitCpuMap(part);
    }
  });
  k.launch(host.wrap(readFirst(offsetof(Plan, groups))));
}
