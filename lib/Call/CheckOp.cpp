//===- CheckOp.cpp - What only a call can verify of an op -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Overlap.h"
#include "State.h"

#include <algorithm>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <utility>

using namespace sweep;
using namespace sweep::call;
using plan::Role;

namespace {
class OpChecker {
public:
  OpChecker(Call &call, const char *where, const OpInfo &op,
            const OperandView *views)
      : call(call), where(where), op(op), views(views) {
    std::fill_n(extents, op.rank, 1);
    std::fill_n(givers, op.rank, -1);
  }

  sweep_status checkExtents();
  sweep_status checkSize();
  sweep_status checkOverlap();

private:
  const char *getRole(int64_t operand) const {
    constexpr const char *kNames[] = {"input", "output", "init"};
    return kNames[static_cast<int>(op.operands[operand].role)];
  }
  View inIterationOrder(int64_t operand, int64_t *shape,
                        int64_t *strides) const;
  /// The message starts with the parameters that two operands are views of.
  /// Either may be -1.
  sweep_status refuse(int64_t operand, int64_t other, const char *format, ...)
      __attribute__((format(printf, 4, 5)));

  Call &call;
  const char *where;
  const OpInfo &op;
  const OperandView *views;
  int64_t extents[kMaxRank];
  /// The operand that each extent comes from, or -1.
  int64_t givers[kMaxRank];
};
} // namespace

sweep_status OpChecker::refuse(int64_t operand, int64_t other,
                               const char *format, ...) {
  char problem[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem, sizeof(problem), format, arguments);
  va_end(arguments);

  int64_t first = operand < 0 ? -1 : call.findParam(views[operand].address);
  int64_t second = other < 0 ? -1 : call.findParam(views[other].address);
  if (first < 0 || first == second)
    first = std::exchange(second, -1);
  if (first < 0)
    return call.fail(SWEEP_INVALID_ARGUMENT, "%s%s", where, problem);
  return call.fail(SWEEP_INVALID_ARGUMENT, "%s%s%s: %s%s",
                   Name(call, first).text, second < 0 ? "" : " and ",
                   second < 0 ? "" : Name(call, second).text, where, problem);
}

sweep_status OpChecker::checkExtents() {
  // Inputs come first, so they settle each extent before an output meets it.
  for (int64_t operand = 0; operand < op.numOperands; ++operand) {
    const OpInfo::Operand &info = op.operands[operand];
    bool spans = info.role == Role::Input ||
                 (info.role == Role::Output && op.hasIndexingMaps);
    for (int64_t own = 0; own < info.rank; ++own) {
      int64_t dim = info.dims[own], extent = views[operand].shape[own];
      if (extent == 1 && info.extrudes)
        continue;
      if (dim >= 0 && spans && givers[dim] < 0) {
        extents[dim] = extent;
        givers[dim] = operand;
      }
      int64_t expected = dim < 0 ? 1 : extents[dim];
      if (extent != expected || extent < 0)
        return refuse(operand, dim < 0 ? -1 : givers[dim],
                      ": %s %" PRId64 " has extent %" PRId64
                      " along its dimension %" PRId64 "; expected %" PRId64
                      "%s",
                      getRole(operand), info.number, extent, own, expected,
                      info.extrudes && expected != 1 ? " or 1" : "");
    }
  }
  return SWEEP_OK;
}

sweep_status OpChecker::checkSize() {
  int64_t elements = 1, emptyDim = -1;
  bool hasOutputs = true;
  for (int64_t dim = 0; dim < op.rank; ++dim) {
    if (extents[dim] == 0 && (op.foldedMask >> dim & 1))
      emptyDim = dim;
    else if (extents[dim] == 0)
      hasOutputs = false;
    else if (__builtin_mul_overflow(elements, extents[dim], &elements) ||
             elements > plan::kMaxElements)
      return refuse(givers[dim], -1,
                    " spans more than the limit of 2^38 elements");
  }
  if (emptyDim >= 0 && hasOutputs && op.needsElements && !op.isScan)
    return refuse(givers[emptyDim], -1,
                  " reduces dimension %" PRId64
                  ", which is empty, with no 'init' or 'neutral'",
                  emptyDim);
  return SWEEP_OK;
}

View OpChecker::inIterationOrder(int64_t operand, int64_t *shape,
                                 int64_t *strides) const {
  const OpInfo::Operand &info = op.operands[operand];
  std::fill_n(shape, op.rank, 1);
  for (int64_t own = 0; own < info.rank; ++own) {
    if (int64_t dim = info.dims[own]; dim >= 0) {
      shape[dim] = views[operand].shape[own];
      strides[dim] = views[operand].strides[own];
    }
  }
  return {call.identify(views[operand].address), info.elementBytes, op.rank,
          shape, strides};
}

sweep_status OpChecker::checkOverlap() {
  int64_t shapes[2][kMaxRank], strides[2][kMaxRank];
  for (int64_t output = 0; output < op.numOperands; ++output) {
    if (op.operands[output].role != Role::Output)
      continue;
    View written = inIterationOrder(output, shapes[0], strides[0]);
    if (overlapsItself(written))
      return refuse(output, -1,
                    ": the elements of output %" PRId64 " overlap each other",
                    op.operands[output].number);
    for (int64_t other = 0; other < op.numOperands; ++other) {
      if (other == output)
        continue;
      View view = inIterationOrder(other, shapes[1], strides[1]);
      bool inPlace = op.isScan && op.operands[other].role == Role::Input &&
                     isSameView(written, view);
      if (!inPlace && overlaps(written, view))
        return refuse(output, other,
                      ": output %" PRId64 " overlaps %s %" PRId64,
                      op.operands[output].number, getRole(other),
                      op.operands[other].number);
    }
  }
  return SWEEP_OK;
}

int64_t sweep::call::sweep_call_check_op(Call *call, const char *where,
                                         const OpInfo *op,
                                         const OperandView *views) {
  if (call->mode == Call::Mode::Launch || call->status != SWEEP_OK)
    return call->status == SWEEP_OK;
  OpChecker checker(*call, where, *op, views);
  return !checker.checkExtents() && !checker.checkSize() &&
         (call->mode == Call::Mode::Query || !checker.checkOverlap());
}
