//===- OperandMemory.cpp - Accesses to an operand's elements --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandMemory.h"

#include "Lanes.h"
#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;

Type sweep::getBitsType(Type element, int64_t lanes) {
  return getLaneType(
      IntegerType::get(element.getContext(), 8 * getStorageBytes(element)),
      lanes);
}

Value sweep::fromBits(Emitter &e, Value bits, Type type) {
  return fromStorage(
      e, e.createOrFold<arith::BitcastOp>(getStorageType(type), bits), type);
}

Value OperandMemory::getUnbuffered(int64_t operand, Val offset) {
  const Fold::Operand &own = k.fold.operands[operand];
  int64_t bytes = getStorageBytes(own.type);
  // A constant that is added last becomes part of the instruction.
  if (auto sum = Value(offset).getDefiningOp<arith::AddIOp>();
      sum && k.wrap(sum.getRhs()).getConstant()) {
    Value first = getUnbuffered(operand, k.wrap(sum.getLhs()));
    return k.offsetPointer(first, k.wrap(sum.getRhs()) * bytes);
  }
  Val distance = offset * bytes;
  return k.offsetPointer(k.importPointer(own), distance);
}

Value OperandMemory::getPointer(int64_t operand, Val offset) {
  auto [buffer, origin, bypass] = windows[operand];
  if (!buffer)
    return getUnbuffered(operand, offset);
  Val bytes = offset * k.fold.spec.operands[operand].elementBytes - origin;
  return k.offsetPointer(buffer,
                         k.fold.capabilities.isSimt() ? bytes.toI32() : bytes);
}

int64_t OperandMemory::getAlignment(int64_t operand, int64_t lanes) const {
  return getStorageAlignment(getLaneType(
      k.fold.operands[operand].type, k.fold.capabilities.isSimt() ? lanes : 1));
}

/// Whether another op of the kernel may be writing the operand.
static bool isWrittenByChain(const KernelBuilder &k, int64_t operand) {
  Value array = k.fold.op->getOperand(k.fold.operands[operand].source);
  return k.isChained() && llvm::any_of(array.getUses(), [](OpOperand &use) {
           auto fold = dyn_cast<FoldOpInterface>(use.getOwner());
           return fold && fold.isOutput(use);
         });
}

Value OperandMemory::load(int64_t operand, Val offset, int64_t lanes) {
  // Only a scan, or another op of a chain, may overwrite an operand.
  bool invariant = !k.fold.op.isScan() && !isWrittenByChain(k, operand) &&
                   !windows[operand].buffer;
  return loadValue(k, getPointer(operand, offset),
                   getLaneType(k.fold.operands[operand].type, lanes),
                   {getAlignment(operand, lanes), invariant});
}

void OperandMemory::store(int64_t operand, Val offset, Value value,
                          int64_t lanes) {
  const Fold::Operand &own = k.fold.operands[operand];
  Val bypass = windows[operand].bypass;
  k.ifThen(
      bypass.isNull() ? k.boolean(false) : bypass,
      [&] {
        int64_t bytes = getStorageBytes(own.type);
        storeValue(k, getUnbuffered(operand, offset), value,
                   {.alignment = std::min(lanes * bytes, kLineBytes),
                    .nontemporal = true});
      },
      [&] {
        storeValue(k, getPointer(operand, offset), value,
                   {getAlignment(operand, lanes)});
      });
}

void OperandMemory::prefetch(int64_t operand, Val offset, int64_t lanes,
                             Val bytesAhead) {
  Value pointer = getUnbuffered(operand, offset);
  int64_t bytes = lanes * k.fold.spec.operands[operand].elementBytes;
  for (int64_t line = 0; line < bytes; line += kLineBytes)
    k.emit<LLVM::Prefetch>(k.offsetPointer(pointer, bytesAhead + line),
                           /*rw=*/0, /*hint=*/3, /*cache=*/1);
}

// Parts of vectors

Value OperandMemory::loadLanes(int64_t operand, Val offset, int64_t lanes,
                               Val begin, Val end) {
  Type element = k.fold.operands[operand].type,
       type = getLaneType(element, lanes);
  Type bits = getBitsType(element, lanes);
  int64_t alignment = getAlignment(operand, 1);
  if (k.fold.capabilities.masksLoads) {
    Value pointer = getPointer(operand, offset),
          mask = getLaneMask(k, begin, end, lanes);
    return fromBits(k,
                    k.emit<LLVM::MaskedLoadOp>(
                        bits, pointer, mask, k.zeros(bits).front(), alignment),
                    type);
  }

  auto loadWhole = [&] {
    return Values{loadValue(k, getPointer(operand, offset), bits, {alignment})};
  };
  auto loadEach = [&] {
    return k.loop(
        begin, end, 1, k.zeros(bits), [&](Val lane, ValueRange loaded) {
          Value one = loadValue(k, getPointer(operand, offset + lane.toI64()),
                                getBitsType(element, 1), {alignment});
          return Values{
              k.emit<LLVM::InsertElementOp>(loaded.front(), one, lane)};
        });
  };
  Val isInside =
      k.plan(operand, &Plan::Operand::highest) - (lanes - 1) >= offset;
  if (isWrittenByChain(k, operand))
    isInside = k.boolean(false);
  else if (begin.getConstant() != 0)
    isInside = isInside & (offset >= k.plan(operand, &Plan::Operand::lowest));
  return fromBits(k, k.ifElse(isInside, loadWhole, loadEach).front(), type);
}

void OperandMemory::storeLanes(int64_t operand, Val offset, Value vector,
                               Val begin, Val end) {
  int64_t lanes = cast<VectorType>(vector.getType()).getNumElements();
  if (!k.fold.op.getReverse())
    return store(operand, offset, vector, lanes);

  Type bits = getBitsType(k.fold.operands[operand].type, lanes);
  Value stored = k.createOrFold<arith::BitcastOp>(bits, toStorage(k, vector));
  Value pointer = getPointer(operand, offset);
  Val mask = getLaneMask(k, begin, end, lanes);
  int64_t alignment = getAlignment(operand, 1);
  if (k.fold.capabilities.masksLoads) {
    k.emit<LLVM::MaskedStoreOp>(stored, pointer, mask, alignment);
    return;
  }
  Value old = loadValue(k, pointer, bits, {alignment});
  storeValue(k, pointer, k.select(mask, stored, old), {alignment});
}
