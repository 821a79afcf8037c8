//===- LowerToLoops.cpp - Folding one element at a time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Plain on purpose: it is what the schedules are checked against.
//
//===----------------------------------------------------------------------===//

#include "ErrorBound.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Passes.h"
#include "sweep/Reference/Reference.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPLOWERTOLOOPS
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;
using namespace sweep::reference;

namespace {
class SerialFold {
public:
  SerialFold(FoldOpInterface op, Value slack)
      : op(op), slack(hasErrorBound(op) ? slack : Value()), b(op.getLoc(), op),
        wideTypes(llvm::map_to_vector(op.getPartialTypes(), widen)),
        coordinates(op.getRank()) {}

  void emit();

private:
  /// What the loops over the folded dimensions carry.
  struct State {
    Value isSet, count;
    Tuple fields, magnitudes;
  };
  Tuple flatten(const State &state) {
    return llvm::to_vector(
        llvm::concat<const Value>(ArrayRef<Value>{state.isSet, state.count},
                                  state.fields, state.magnitudes));
  }
  State unflatten(ValueRange values) {
    return {values[0], values[1], values.slice(2, wideTypes.size()),
            values.drop_front(2 + wideTypes.size())};
  }

  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value isOne(Value extent) {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, extent, index(1));
  }

  void findExtents();
  Tuple loopOver(ArrayRef<int64_t> dims, ValueRange initial,
                 function_ref<Tuple(ValueRange)> body);
  Value getPointer(OpOperand &operand);
  Value load(OpOperand &operand);
  void store(OpOperand &operand, Value value);
  State start();
  State append(const State &state);
  void finish(const State &state);

  FoldOpInterface op;
  Value slack;
  reference::Builder b;
  SmallVector<Type> wideTypes;
  Tuple extents, coordinates;
};
} // namespace

void SerialFold::findExtents() {
  extents.assign(op.getRank(), index(1));
  for (OpOperand *operand : op.getShapedOperands()) {
    if (!op.isInput(*operand) && !op.isOutput(*operand))
      continue;
    for (auto [own, dim] : llvm::enumerate(op.getIterationDims(*operand))) {
      if (dim == FoldOpInterface::kUnitDim)
        continue;
      Value extent = memref::DimOp::create(b, operand->get(), own);
      extents[dim] =
          arith::SelectOp::create(b, isOne(extent), extents[dim], extent);
    }
  }
}

Tuple SerialFold::loopOver(ArrayRef<int64_t> dims, ValueRange initial,
                           function_ref<Tuple(ValueRange)> body) {
  if (dims.empty())
    return body(initial);
  int64_t dim = dims.front();
  auto trip = [&](OpBuilder &, Location, Value step, ValueRange carried) {
    coordinates[dim] = step;
    if (op.getReverse() && op.isFolded(dim)) {
      Value last = arith::SubIOp::create(b, extents[dim], index(1));
      coordinates[dim] = arith::SubIOp::create(b, last, step);
    }
    scf::YieldOp::create(b, loopOver(dims.drop_front(), carried, body));
  };
  Value zero = index(0), one = index(1);
  return scf::ForOp::create(b, zero, extents[dim], one, initial, trip)
      .getResults();
}

/// memref.load would not do: its lowering makes a negative stride poison.
Value SerialFold::getPointer(OpOperand &operand) {
  auto layout = memref::ExtractStridedMetadataOp::create(b, operand.get());
  Value offset = layout.getOffset();
  for (auto [dim, extent, stride] :
       llvm::zip_equal(op.getIterationDims(operand), layout.getSizes(),
                       layout.getStrides())) {
    if (dim == FoldOpInterface::kUnitDim)
      continue;
    Value repeats = isOne(extent);
    Value step = arith::SelectOp::create(b, repeats, index(0), stride);
    offset = arith::AddIOp::create(
        b, offset, arith::MulIOp::create(b, coordinates[dim], step));
  }
  Type element = cast<MemRefType>(operand.get().getType()).getElementType();
  offset = arith::MulIOp::create(b, offset, index(getStorageBytes(element)));
  Value base = memref::ExtractAlignedPointerAsIndexOp::create(b, operand.get());
  Value address = arith::IndexCastOp::create(
      b, b.getI64Type(), arith::AddIOp::create(b, base, offset));
  return LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  address);
}

static Value getImaginaryPointer(reference::Builder &b, Value pointer,
                                 Type part) {
  return LLVM::GEPOp::create(b, pointer.getType(), part, pointer,
                             ArrayRef<LLVM::GEPArg>{1});
}

Value SerialFold::load(OpOperand &operand) {
  auto memref = dyn_cast<MemRefType>(operand.get().getType());
  if (!memref)
    return operand.get();
  Type type = memref.getElementType();
  Value pointer = getPointer(operand);
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Type part = complex.getElementType();
    Value re = LLVM::LoadOp::create(b, part, pointer);
    Value im =
        LLVM::LoadOp::create(b, part, getImaginaryPointer(b, pointer, part));
    return complex::CreateOp::create(b, type, re, im);
  }
  Value stored = LLVM::LoadOp::create(b, getStorageType(type), pointer,
                                      getStorageAlignment(type));
  if (stored.getType() == type)
    return stored;
  return type.isIndex() ? Value(arith::IndexCastOp::create(b, type, stored))
                        : Value(arith::TruncIOp::create(b, type, stored));
}

void SerialFold::store(OpOperand &operand, Value value) {
  Type type = value.getType(), storage = getStorageType(type);
  Value pointer = getPointer(operand);
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Value second = getImaginaryPointer(b, pointer, complex.getElementType());
    LLVM::StoreOp::create(b, complex::ReOp::create(b, value), pointer);
    LLVM::StoreOp::create(b, complex::ImOp::create(b, value), second);
    return;
  }
  if (type.isIndex())
    value = arith::IndexCastOp::create(b, storage, value);
  else if (type.isInteger(1))
    value = arith::ExtUIOp::create(b, storage, value);
  else if (type != storage)
    value = arith::ExtSIOp::create(b, storage, value);
  LLVM::StoreOp::create(b, value, pointer, getStorageAlignment(type));
}

/// The neutral element is only a stand-in: it never meets the operator.
SerialFold::State SerialFold::start() {
  Tuple fields = op.getNeutral();
  if (OperandRange init = op.getInit(); !init.empty())
    fields = llvm::map_to_vector(
        op->getOpOperands().slice(init.getBeginOperandIndex(), init.size()),
        [&](OpOperand &operand) { return load(operand); });
  for (Type type : ArrayRef(wideTypes).drop_front(fields.size())) {
    auto complex = dyn_cast<ComplexType>(type);
    Value zero = arith::ConstantOp::create(
        b, b.getZeroAttr(complex ? complex.getElementType() : type));
    fields.push_back(complex ? complex::CreateOp::create(b, type, zero, zero)
                             : zero);
  }
  fields = convertAll(b, fields, wideTypes);
  return {arith::ConstantIntOp::create(b, !op.getInit().empty(), 1),
          arith::ConstantIntOp::create(b, 0, 64), fields,
          slack ? getMagnitudes(b, fields) : Tuple()};
}

SerialFold::State SerialFold::append(const State &state) {
  Tuple elements =
      llvm::map_to_vector(op->getOpOperands().take_front(op.getInputs().size()),
                          [&](OpOperand &operand) { return load(operand); });
  Tuple item =
      convertAll(b, evaluate(b, op.getMap(), elements, coordinates), wideTypes);
  Tuple both = state.fields;
  both.append(item);

  State next;
  next.isSet = arith::ConstantIntOp::create(b, 1, 1);
  next.count = arith::AddIOp::create(b, state.count,
                                     arith::ConstantIntOp::create(b, 1, 64));
  auto combine = [&] {
    if (!op.getSerial())
      return evaluateWide(b, op.getCombine(), both);
    // The op says where each rounding falls.
    Tuple narrow =
        convertAll(b, both, op.getCombine().front().getArgumentTypes());
    return convertAll(b, evaluate(b, op.getCombine(), narrow), wideTypes);
  };
  next.fields = choose(b, state.isSet, combine, [&] { return item; });
  if (!slack)
    return next;

  // An infinite neutral element or init must not make the bound infinite.
  Tuple ofItem = getMagnitudes(b, item), ofFold = getMagnitudes(b, next.fields);
  for (auto [old, own, fold] :
       llvm::zip_equal(state.magnitudes, ofItem, ofFold)) {
    Value largest = arith::ConstantOp::create(b, b.getZeroAttr(old.getType()));
    for (Value candidate : {old, own, fold}) {
      Value finite = math::IsFiniteOp::create(b, candidate);
      Value larger = arith::CmpFOp::create(b, arith::CmpFPredicate::OGT,
                                           candidate, largest);
      largest = arith::SelectOp::create(
          b, arith::AndIOp::create(b, finite, larger), candidate, largest);
    }
    next.magnitudes.push_back(largest);
  }
  return next;
}

void SerialFold::finish(const State &state) {
  Tuple outputs = evaluate(b, op.getFinalize(),
                           convertAll(b, state.fields, op.getPartialTypes()));
  if (slack) {
    Value zero = arith::ConstantOp::create(b, b.getF64FloatAttr(0));
    outputs = choose(
        b, arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, slack, zero),
        [&] { return outputs; },
        [&] {
          return addErrorBound(b, op, outputs, state.fields, state.magnitudes,
                               state.count, slack);
        });
  }
  for (auto [operand, value] : llvm::zip_equal(op.getOutputsMutable(), outputs))
    store(operand, value);
}

void SerialFold::emit() {
  SmallVector<int64_t> kept, folded;
  for (int64_t dim : llvm::seq(op.getRank()))
    (op.isFolded(dim) ? folded : kept).push_back(dim);
  findExtents();

  auto step = [&](ValueRange carried) {
    State before = unflatten(carried), after = append(before);
    if (op.isScan())
      finish(op.getExclusive() ? before : after);
    return flatten(after);
  };
  loopOver(kept, {}, [&](ValueRange) {
    Tuple last = loopOver(folded, flatten(start()), step);
    if (!op.isScan())
      finish(unflatten(last));
    return Tuple();
  });
}

void sweep::lowerToLoops(FoldOpInterface op, Value slack) {
  SerialFold(op, slack).emit();
  op.erase();
}

namespace {
struct LowerToLoops : sweep::impl::SweepLowerToLoopsBase<LowerToLoops> {
  void runOnOperation() override {
    getOperation()->walk([&](FoldOpInterface op) {
      if (op->getNumResults() == 0)
        return lowerToLoops(op);
      op.emitOpError("is on tensors; run sweep-bufferize first");
      signalPassFailure();
    });
  }
};
} // namespace
