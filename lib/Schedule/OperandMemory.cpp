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

Value OperandMemory::getPointer(int64_t operand, Val offset) {
  const Fold::Operand &own = k.fold.operands[operand];
  Val bytes = offset * getStorageBytes(own.type);
  if (auto [buffer, origin, bypass] = windows[operand]; buffer) {
    bytes = bytes - origin;
    return k.offsetPointer(buffer, k.fold.capabilities.isSimt() ? bytes.toI32()
                                                                : bytes);
  }
  return k.offsetPointer(k.importPointer(own), bytes);
}

int64_t OperandMemory::getAlignment(int64_t operand, int64_t lanes) const {
  return getStorageAlignment(getLaneType(
      k.fold.operands[operand].type, k.fold.capabilities.isSimt() ? lanes : 1));
}

Value OperandMemory::load(int64_t operand, Val offset, int64_t lanes) {
  // Only a scan may overwrite an operand.
  bool invariant = !k.fold.op.isScan() && !windows[operand].buffer;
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
        storeValue(k, k.offsetPointer(k.importPointer(own), offset * bytes),
                   value,
                   {.alignment = std::min<int64_t>(lanes * bytes, 64),
                    .nontemporal = true});
      },
      [&] {
        storeValue(k, getPointer(operand, offset), value,
                   {getAlignment(operand, lanes)});
      });
}

void OperandMemory::prefetch(int64_t operand, Val offset, Val bytesAhead) {
  k.emit<LLVM::Prefetch>(
      k.offsetPointer(getPointer(operand, offset), bytesAhead),
      /*rw=*/0, /*hint=*/3, /*cache=*/1);
}

// Parts of vectors

Val OperandMemory::getMask(int64_t lanes, Val begin, Val end) {
  Val mask = getLaneMask(k, end, lanes);
  return begin.getConstant() == 0
             ? mask
             : mask & getLaneMask(k, begin, lanes).equals(0);
}

/// Parts of vectors move as integers, which no target needs to emulate.
static Type getBitsType(Type element) {
  return IntegerType::get(element.getContext(), 8 * getStorageBytes(element));
}

Value OperandMemory::loadLanes(int64_t operand, Val offset, int64_t lanes,
                               Val begin, Val end) {
  Type element = k.fold.operands[operand].type,
       type = getLaneType(element, lanes);
  Type bits = getLaneType(getBitsType(element), lanes);
  int64_t alignment = getAlignment(operand, 1);
  auto fromBits = [&](Value loaded) {
    return fromStorage(
        k, k.createOrFold<arith::BitcastOp>(getStorageType(type), loaded),
        type);
  };
  if (k.fold.capabilities.masksLoads) {
    Value pointer = getPointer(operand, offset),
          mask = getMask(lanes, begin, end);
    return fromBits(k.emit<LLVM::MaskedLoadOp>(
        bits, pointer, mask, k.zeros(bits).front(), alignment));
  }

  auto loadWhole = [&] {
    return Values{loadValue(k, getPointer(operand, offset), bits, {alignment})};
  };
  auto loadEach = [&] {
    return k.loop(
        begin, end, 1, k.zeros(bits), [&](Val lane, ValueRange loaded) {
          Value one = loadValue(k, getPointer(operand, offset + lane.toI64()),
                                getBitsType(element), {alignment});
          return Values{
              k.emit<LLVM::InsertElementOp>(loaded.front(), one, lane)};
        });
  };
  Val isInside =
      k.plan(operand, &Plan::Operand::highest) - (lanes - 1) >= offset;
  if (begin.getConstant() != 0)
    isInside = isInside & (offset >= k.plan(operand, &Plan::Operand::lowest));
  return fromBits(k.ifElse(isInside, loadWhole, loadEach).front());
}

void OperandMemory::storeLanes(int64_t operand, Val offset, Value vector,
                               Val begin, Val end) {
  int64_t lanes = cast<VectorType>(vector.getType()).getNumElements();
  if (!k.fold.op.getReverse())
    return store(operand, offset, vector, lanes);

  Type bits = getLaneType(getBitsType(k.fold.operands[operand].type), lanes);
  Value stored = k.createOrFold<arith::BitcastOp>(bits, toStorage(k, vector));
  Value pointer = getPointer(operand, offset);
  Val mask = getMask(lanes, begin, end);
  int64_t alignment = getAlignment(operand, 1);
  if (k.fold.capabilities.masksLoads) {
    k.emit<LLVM::MaskedStoreOp>(stored, pointer, mask, alignment);
    return;
  }
  Value old = loadValue(k, pointer, bits, {alignment});
  storeValue(k, pointer, k.select(mask, stored, old), {alignment});
}
