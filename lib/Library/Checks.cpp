//===- Checks.cpp - Checks that a call makes of its folds -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "sweep/Call/Call.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Reference/Reference.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"

using namespace mlir;
using namespace sweep;
using call::OperandView;
using call::OpInfo;

static OpInfo describe(FoldOpInterface op) {
  OpInfo info = {};
  info.rank = op.getRank();
  for (int64_t dim : op.getFoldedDims())
    info.foldedMask |= int64_t{1} << dim;
  info.isScan = op.isScan();
  info.needsElements = op.getInit().empty() && op.getNeutral().empty();
  info.hasIndexingMaps = static_cast<bool>(op.getIndexingMapsAttr());
  for (OpOperand *operand : op.getShapedOperands()) {
    auto type = cast<MemRefType>(operand->get().getType());
    OpInfo::Operand &own = info.operands[info.numOperands++];
    own.role = op.isInput(*operand)    ? plan::Role::Input
               : op.isOutput(*operand) ? plan::Role::Output
                                       : plan::Role::Init;
    own.number = operand->getOperandNumber();
    if (own.role != plan::Role::Input)
      own.number -= op.getInputs().size();
    if (own.role == plan::Role::Init)
      own.number -= op.getOutputs().size();
    own.elementBytes = getStorageBytes(type.getElementType());
    own.extrudes = op.extrudes(*operand);
    own.rank = type.getRank();
    llvm::copy(op.getIterationDims(*operand), own.dims);
  }
  return info;
}

static void insertCheck(FoldOpInterface op) {
  Emitter e(op);
  OpInfo info = describe(op);
  Value views = emitStackBytes(e, info.numOperands * sizeof(OperandView));
  for (auto [number, operand] : llvm::enumerate(op.getShapedOperands())) {
    auto layout = e.emit<memref::ExtractStridedMetadataOp>(operand->get());
    auto store = [&](size_t field, ValueRange indices) {
      storeWords(
          e, views, number * sizeof(OperandView) + field,
          llvm::map_to_vector(indices, [&](Value v) { return e.toI64(v); }));
    };
    Val base = e.getAlignedAddress(operand->get());
    Val offset =
        e.toI64(layout.getOffset()) * info.operands[number].elementBytes;
    store(offsetof(OperandView, address), e.toIndex(base + offset));
    store(offsetof(OperandView, shape), layout.getSizes());
    store(offsetof(OperandView, strides), layout.getStrides());
  }

  Value where =
      emitConstantBytes(e, "sweep_where", describeLocation(op) + '\0');
  Value constant = emitConstantStruct(
      e, "sweep_op", info,
      offsetof(OpInfo, operands) + info.numOperands * sizeof(OpInfo::Operand));
  Values passed = emitExternalCall(e, "sweep_call_check_op", e.getI64Type(),
                                   {getCall(e), where, constant, views});
  // The check has left its own message.
  e.emit<cf::AssertOp>(e.wrap(passed.front()) > 0, "");
}

void sweep::insertFoldChecks(func::FuncOp body) { body.walk(insertCheck); }

/// "argument 1: ", if `view` is of that.
static std::string describeSource(Operation *view) {
  Value source = view->getResult(0);
  while (auto inner = source.getDefiningOp<ViewLikeOpInterface>())
    source = inner.getViewSource();
  auto argument = dyn_cast<BlockArgument>(source);
  if (!argument || !isa<func::FuncOp>(argument.getOwner()->getParentOp()))
    return "";
  return "argument " + std::to_string(argument.getArgNumber()) + ": ";
}

void sweep::insertViewChecks(func::FuncOp function) {
  SmallVector<RuntimeVerifiableOpInterface> views;
  function.walk([&](Operation *op) {
    if (isa<memref::CastOp, memref::ExpandShapeOp, memref::SubViewOp>(op))
      views.push_back(cast<RuntimeVerifiableOpInterface>(op));
  });
  for (RuntimeVerifiableOpInterface view : views) {
    OpBuilder builder(view);
    view.generateRuntimeVerification(
        builder, view.getLoc(), [](Operation *op, StringRef problem) {
          return describeSource(op) + describeLocation(op) + ": " +
                 problem.str();
        });
  }
}

void sweep::addReference(func::FuncOp body, Entry &entry) {
  auto reference = cast<func::FuncOp>(OpBuilder(body).clone(*body));
  entry.reference = entry.body + ".reference";
  reference.setName(entry.reference);

  int64_t inexactOps = 0;
  reference.walk([&](FoldOpInterface op) {
    Emitter e(op);
    Values slack = emitExternalCall(e, "sweep_call_slack", e.getF64Type(),
                                    {getCall(e), e.i64(inexactOps)});
    inexactOps += hasErrorBound(op);
    lowerToLoops(op, slack.front());
  });
  entry.numReferenceRuns = 1 + std::min<int64_t>(inexactOps, 3);
}
