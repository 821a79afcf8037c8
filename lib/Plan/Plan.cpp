//===- Plan.cpp - Merging and ordering dimensions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include <algorithm>

using namespace sweep;
using namespace sweep::plan;

const char *plan::getName(Kernel kernel) {
  constexpr const char *kNames[] = {
      "rows",   "columns",    "nested_rows",     "nested_columns",
      "packed", "transposed", "staged",          "staged_rows",
      "slabs",  "strided",    "strided_columns", "serial",
      "none"};
  return kNames[static_cast<int>(kernel)];
}

namespace {
/// Dimensions, innermost first. A merged one has its innermost part's strides.
struct Dims {
  struct Dim {
    int64_t extent;
    int source;
  } dims[kMaxRank];
  int size = 0;
  bool isInOrder = true;
};

class Planner {
public:
  Planner(const Spec &spec, const Problem &problem)
      : spec(spec), problem(problem), dominant(findDominant()),
        kept(collect(/*wantFolded=*/false)),
        folded(collect(/*wantFolded=*/true)) {}

  void run(Plan &plan) const;

private:
  int64_t stride(int64_t operand, Dims::Dim dim) const {
    return problem.operands[operand].strides[dim.source];
  }
  /// A dimension that the dominant operand ignores goes outermost.
  uint64_t distance(Dims::Dim dim) const {
    int64_t step = stride(dominant, dim);
    return step == 0 ? UINT64_MAX : std::max(step, -step);
  }

  int64_t findDominant() const;
  Dims collect(bool wantFolded) const;
  void merge(Dims &list) const;
  void findBounds(int64_t operand, Plan::Operand &own) const;

  const Spec &spec;
  const Problem &problem;
  int64_t dominant;
  Dims kept, folded;
};
} // namespace

int64_t Planner::findDominant() const {
  int64_t best = 0, mostBytes = 0;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    int64_t bytes = spec.operands[operand].elementBytes;
    for (int64_t dim = 0; dim < spec.rank; ++dim)
      if (problem.operands[operand].strides[dim] != 0)
        bytes *= problem.extents[dim];
    if (bytes > mostBytes) {
      best = operand;
      mostBytes = bytes;
    }
  }
  return best;
}

void Planner::merge(Dims &list) const {
  int last = 0;
  for (int next = 1; next < list.size; ++next) {
    Dims::Dim &inner = list.dims[last], outer = list.dims[next];
    bool adjacent = true;
    for (int64_t operand = 0; operand < spec.numOperands; ++operand)
      adjacent &=
          stride(operand, outer) == stride(operand, inner) * inner.extent;
    if (adjacent)
      inner.extent *= outer.extent;
    else
      list.dims[++last] = outer;
  }
  list.size = std::min(list.size, last + 1);
}

Dims Planner::collect(bool wantFolded) const {
  Dims list;
  for (int dim = spec.rank - 1; dim >= 0; --dim) {
    int64_t extent = problem.extents[dim];
    if ((spec.foldedMask >> dim & 1) != wantFolded || extent == 1)
      continue;
    if (extent == 0)
      return {{{0, dim}}, 1};
    list.dims[list.size++] = {extent, dim};
  }
  // Kernels count on every merge that the logical order allows.
  merge(list);
  if (wantFolded && !spec.commutative)
    return list;
  for (int next = 1; next < list.size; ++next)
    for (int at = next;
         at > 0 && distance(list.dims[at]) < distance(list.dims[at - 1]);
         --at) {
      std::swap(list.dims[at], list.dims[at - 1]);
      list.isInOrder = false;
    }
  merge(list);
  return list;
}

void Planner::findBounds(int64_t operand, Plan::Operand &own) const {
  own.lowest = own.highest = 0;
  for (int64_t dim = 0; dim < spec.rank; ++dim) {
    int64_t reach =
        problem.operands[operand].strides[dim] * (problem.extents[dim] - 1);
    (reach < 0 ? own.lowest : own.highest) += reach;
  }
}

bool plan::hasUnitStrides(const Spec &spec, const Plan &plan, Kernel kernel,
                          bool alongFolded) {
  if (getTile(spec, kernel).lanes == 0)
    return false;
  // Kernels count on some input to follow the lanes, if there is one.
  bool streams = spec.operands[0].role != Role::Input;
  for (int64_t operand = 0; operand < spec.numOperands; ++operand) {
    Role role = spec.operands[operand].role;
    const Plan::Operand &strides = plan.strides[operand];
    int64_t step = alongFolded ? strides.folded[0] : strides.kept[0];
    bool mustAdvance = role == Role::Output && (spec.isScan || !alongFolded);
    if (role == Role::Index || (step == 0 && !mustAdvance))
      continue;
    if (step != (alongFolded ? spec.direction : 1))
      return false;
    streams |= role == Role::Input;
  }
  return streams;
}

static void planSerial(const Spec &spec, Traffic traffic, Plan &plan) {
  plan.kernel = Kernel::Serial;
  setStep(plan.kept, 1);
  setStep(plan.folded, 1);
  int64_t sliceBytes =
      std::max<int64_t>(plan.folded.count, 1) * traffic.elementBytes;
  plan.blockSteps = spec.groupSize > 1
                        ? spec.groupSize
                        : ceilDiv(spec.tuning.groupBytes, sliceBytes);
  plan.groups = plan.blocks = ceilDiv(plan.kept.count, plan.blockSteps);
  plan.chunks = 1;
  plan.scratchBytes = plan.lookBackLevels = 0;
}

void Planner::run(Plan &plan) const {
  auto describe = [&](const Dims &list, Axis &axis, auto member) {
    axis.rank = list.size;
    for (int at = 0; at < std::max<int64_t>(spec.rank, 1); ++at) {
      bool used = at < list.size;
      axis.extents[at] = used ? list.dims[at].extent : 1;
      for (int64_t operand = 0; operand < spec.numOperands; ++operand)
        (plan.strides[operand].*member)[at] =
            used ? stride(operand, list.dims[at]) : 0;
    }
  };
  describe(kept, plan.kept, &Plan::Operand::kept);
  describe(folded, plan.folded, &Plan::Operand::folded);
  plan.keptInOrder = kept.isInOrder;
  if (plan.kept.extents[0] == 0) {
    plan.kernel = Kernel::None;
    plan.groups = plan.scratchBytes = 0;
    return;
  }

  Traffic traffic;
  traffic.operand = dominant;
  traffic.elementBytes = spec.operands[dominant].elementBytes;
  traffic.alongFolded =
      kept.size == 0 ||
      (folded.size > 0 && distance(folded.dims[0]) < distance(kept.dims[0]));
  if (getTile(spec, Kernel::Serial).lanes != 0)
    return planSerial(spec, traffic, plan);
  if (spec.groupSize > 1) {
    plan.kernel = chooseSimtKernel(spec, problem, traffic, plan);
    return planSimtGrid(spec, traffic, plan);
  }
  for (int64_t operand = 0; operand < spec.numOperands; ++operand)
    findBounds(operand, plan.strides[operand]);
  plan.kernel = chooseCpuKernel(spec, traffic, plan);
  planCpuGrid(spec, traffic, plan);
}

void plan::sweep_plan(const Spec *spec, const Problem *problem, Plan *plan) {
  Planner(*spec, *problem).run(*plan);
}
