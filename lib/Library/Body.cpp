//===- Body.cpp - Arguments and results through a call --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "Views.h"
#include "sweep-c/Library.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Dialect/FoldBuilder.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace sweep;

/// An elementwise map that changes nothing.
static void emitCopy(Emitter &e, Value from, Value to) {
  buildReduce(e, e.getLoc(),
              {.inputs = {from}, .outputs = {to}, .combine = keepLater}, {});
}

/// The allocation that `value` is all of, in row-major order.
static memref::AllocOp findWholeAllocation(Value value) {
  while (isa_and_nonnull<memref::CastOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  auto alloc = value.getDefiningOp<memref::AllocOp>();
  return alloc && alloc.getType().getLayout().isIdentity() ? alloc : nullptr;
}

/// Makes each result a whole allocation of its own, and gives those.
static FailureOr<SmallVector<memref::AllocOp>>
isolateResults(func::ReturnOp exit) {
  SmallVector<memref::AllocOp> allocations;
  for (OpOperand &result : exit->getOpOperands()) {
    Emitter e(exit);
    auto load = result.get().getDefiningOp<memref::LoadOp>();
    bool isScalar = load && load.getIndices().empty() && load->hasOneUse();
    if (!isScalar && !isa<MemRefType>(result.get().getType()))
      return exit.emitOpError() << "returns a scalar that is not the one "
                                   "element of a rank-0 array";
    Value array = isScalar ? load.getMemref() : result.get();
    // A later write to the array must not change the scalar read from it.
    bool mayChange =
        isScalar &&
        llvm::any_of(
            llvm::make_range(load->getIterator(), load->getBlock()->end()),
            [](Operation &op) {
              return !isMemoryEffectFree(&op) && !isa<memref::LoadOp>(op);
            });
    if (isScalar)
      e.setInsertionPoint(load);

    memref::AllocOp alloc = findWholeAllocation(array);
    if (!alloc || mayChange || llvm::is_contained(allocations, alloc)) {
      alloc = e.emit<memref::AllocOp>(
          memref::getMixedSizes(e, e.getLoc(), array),
          cast<MemRefType>(array.getType()).getElementType());
      emitCopy(e, array, alloc);
      array = alloc;
    }
    allocations.push_back(alloc);
    result.set(array);
    if (isScalar)
      load.erase();
  }
  return allocations;
}

/// Arrays may be on a device, so only folds may read or write them.
static LogicalResult verifyHostCode(func::FuncOp function) {
  auto check = [](Operation *op) -> WalkResult {
    if (isa<FoldOpInterface>(op))
      return WalkResult::skip();
    if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<UnrankedMemRefType>))
      return op->emitOpError(
          "gives an unranked memref, which is not supported");
    if (auto alloc = dyn_cast<memref::AllocOp>(op)) {
      MemRefType type = alloc.getType();
      if (type.getLayout().isIdentity() && !type.getMemorySpace() &&
          isElementType(type.getElementType()))
        return success();
      return op->emitOpError()
             << "cannot allocate " << type
             << "; expected a row-major memref of " << kElementTypes;
    }
    if (isMemoryEffectFree(op) ||
        isa<func::FuncOp, scf::IfOp, scf::ForOp, scf::WhileOp, cf::AssertOp,
            memref::DeallocOp, memref::CopyOp>(op))
      return success();
    InFlightDiagnostic error =
        op->emitOpError("is not supported in a compiled function");
    error.attachNote()
        << "only sweep.reduce, sweep.scan and copies may read or "
           "write an array; pass a single value to them as an "
           "array of rank 0";
    return error;
  };
  return failure(function.walk<WalkOrder::PreOrder>(check).wasInterrupted());
}

static void describeAccesses(func::FuncOp function, Entry &entry) {
  BufferViewFlowAnalysis views(function);
  for (auto [argument, param] :
       llvm::zip(function.getArguments(), entry.params))
    for (Value view : views.resolve(argument))
      for (OpOperand &use : view.getUses())
        if (auto fold = dyn_cast<FoldOpInterface>(use.getOwner());
            fold && isa<MemRefType>(view.getType()))
          param.flags |=
              fold.isOutput(use) ? SWEEP_PARAM_WRITTEN : SWEEP_PARAM_READ;

  int64_t ops = 0;
  function.walk([&](FoldOpInterface op) {
    ops += op->getParentOp() == function ? 1 : 2;
  });
  entry.hasOneOp = ops == 1;
}

static Value readArgument(Emitter &e, int64_t number, Type type) {
  Val param = e.i64(number);
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref) {
    Values pointer = emitExternalCall(e, "sweep_call_scalar",
                                      e.getType<LLVM::LLVMPointerType>(),
                                      {getCall(e), param});
    return loadValue(e, pointer.front(), type, {1});
  }

  auto read = [&](StringRef getter, ArrayRef<int64_t> known) {
    SmallVector<Val> values;
    for (auto [dim, value] : llvm::enumerate(known))
      values.push_back(ShapedType::isStatic(value)
                           ? e.i64(value)
                           : callWithWords(e, getter, {param, e.i64(dim)}));
    return values;
  };
  SmallVector<Val> shape = read("sweep_call_extent", memref.getShape());
  SmallVector<Val> strides =
      memref.getLayout().isIdentity()
          ? getDenseStrides(e, shape)
          : read("sweep_call_stride", memref.getStridesAndOffset().first);
  return makeView(e, memref, callWithWords(e, "sweep_call_address", param),
                  shape, strides);
}

static void bindResults(func::ReturnOp exit,
                        ArrayRef<memref::AllocOp> allocations,
                        int64_t firstParam) {
  for (auto [number, alloc] : llvm::enumerate(allocations)) {
    Emitter e(exit);
    int64_t param = firstParam + number;
    SmallVector<Val> extents;
    for (OpFoldResult extent :
         memref::getMixedSizes(e, e.getLoc(), exit.getOperand(number)))
      extents.push_back(e.toI64(extent));
    Value shape = emitStackBytes(e, 8 * extents.size());
    storeWords(e, shape, 0, extents);
    emitExternalCall(e, "sweep_call_return", {},
                     {getCall(e), e.i64(param), shape});
    replaceWithView(alloc, [&](Emitter &at, Val) {
      return callWithWords(at, "sweep_call_address", at.i64(param));
    });
  }
  exit.getOperandsMutable().clear();
}

LogicalResult sweep::makeBody(func::FuncOp function, Entry &entry) {
  Block &block = function.front();
  if (!function.getBody().hasOneBlock())
    return function.emitOpError(
        "must have one block; use scf for control flow");
  auto exit = dyn_cast<func::ReturnOp>(block.getTerminator());
  if (!exit)
    return block.getTerminator()->emitOpError("cannot end a compiled function");
  FailureOr<SmallVector<memref::AllocOp>> results = isolateResults(exit);
  if (failed(results) || failed(verifyHostCode(function)))
    return failure();
  function.walk([](memref::CopyOp copy) {
    Emitter e(copy);
    emitCopy(e, copy.getSource(), copy.getTarget());
    copy.erase();
  });
  describeAccesses(function, entry);

  Emitter e(function.getLoc(), &block, block.begin());
  unsigned count = block.getNumArguments();
  Value call =
      block.addArgument(e.getType<LLVM::LLVMPointerType>(), e.getLoc());
  for (BlockArgument argument : block.getArguments().take_front(count))
    argument.replaceAllUsesWith(
        readArgument(e, argument.getArgNumber(), argument.getType()));
  block.eraseArguments(0, count);
  bindResults(exit, *results, count);

  function.setFunctionType(e.getFunctionType(call.getType(), {}));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  return success();
}
