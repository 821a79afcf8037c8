//===- Storage.cpp - Values in memory -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/Storage.h"

#include "sweep/Dialect/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;

Value sweep::toStorage(Emitter &e, Value value) {
  Type storage = getStorageType(value.getType());
  Type lane = getElementTypeOrSelf(value);
  if (storage == value.getType())
    return value;
  if (lane.isIndex())
    return e.createOrFold<arith::IndexCastOp>(storage, value);
  if (lane.isInteger(1))
    return e.createOrFold<arith::ExtUIOp>(storage, value);
  return e.createOrFold<arith::ExtSIOp>(storage, value);
}

Value sweep::fromStorage(Emitter &e, Value stored, Type type) {
  if (stored.getType() == type)
    return stored;
  if (getElementTypeOrSelf(type).isIndex())
    return e.createOrFold<arith::IndexCastOp>(type, stored);
  return e.createOrFold<arith::TruncIOp>(type, stored);
}

/// The real and imaginary parts, as the vector that has their layout.
static VectorType getPartsType(ComplexType type) {
  return VectorType::get(2, type.getElementType());
}

static Value toBits(Emitter &e, Value value) {
  auto type = dyn_cast<ComplexType>(value.getType());
  if (!type)
    return toStorage(e, value);
  Value re = e.emit<complex::ReOp>(value), im = e.emit<complex::ImOp>(value);
  Value parts = e.emit<LLVM::ZeroOp>(getPartsType(type));
  parts = e.emit<LLVM::InsertElementOp>(parts, re, e.i32(0));
  return e.emit<LLVM::InsertElementOp>(parts, im, e.i32(1));
}

static Type getBitsType(Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  return complex ? getPartsType(complex) : getStorageType(type);
}

static Value fromBits(Emitter &e, Value bits, Type type) {
  if (!isa<ComplexType>(type))
    return fromStorage(e, bits, type);
  Value re = e.emit<LLVM::ExtractElementOp>(bits, e.i32(0));
  Value im = e.emit<LLVM::ExtractElementOp>(bits, e.i32(1));
  return e.emit<complex::CreateOp>(type, re, im);
}

Value sweep::loadValue(Emitter &e, Value pointer, Type type, Access access) {
  Value bits = e.emit<LLVM::LoadOp>(
      getBitsType(type), pointer, access.alignment,
      /*isVolatile=*/false, access.nontemporal, access.invariant);
  return fromBits(e, bits, type);
}

void sweep::storeValue(Emitter &e, Value pointer, Value value, Access access) {
  e.emit<LLVM::StoreOp>(toBits(e, value), pointer, access.alignment,
                        /*isVolatile=*/false, access.nontemporal);
}

Values sweep::splitIntoWords(Emitter &e, Value value, unsigned bits) {
  int64_t size = 8 * getStorageBytes(value.getType());
  Type word = e.getIntegerType(bits);
  Value stored = toBits(e, value);
  if (size <= bits) {
    stored = e.createOrFold<LLVM::BitcastOp>(e.getIntegerType(size), stored);
    return {size == bits ? stored : e.emit<arith::ExtUIOp>(word, stored)};
  }
  stored = e.emit<LLVM::BitcastOp>(VectorType::get(size / bits, word), stored);
  Values words;
  for (int64_t position : llvm::seq(size / bits))
    words.push_back(e.emit<LLVM::ExtractElementOp>(stored, e.i32(position)));
  return words;
}

Value sweep::joinWords(Emitter &e, ValueRange words, Type type) {
  Value joined = words.front();
  if (words.size() > 1) {
    joined =
        e.emit<LLVM::ZeroOp>(VectorType::get(words.size(), joined.getType()));
    for (auto [position, word] : llvm::enumerate(words))
      joined = e.emit<LLVM::InsertElementOp>(joined, word, e.i32(position));
  } else if (Type exact = e.getIntegerType(8 * getStorageBytes(type));
             exact != joined.getType()) {
    joined = e.emit<arith::TruncIOp>(exact, joined);
  }
  return fromBits(e, e.createOrFold<LLVM::BitcastOp>(getBitsType(type), joined),
                  type);
}

template <typename OpTy>
static OpTy getEnclosing(Emitter &e) {
  return e.getBlock()->getParent()->getParentOfType<OpTy>();
}

Value sweep::emitConstantBytes(Emitter &e, StringRef name, StringRef bytes) {
  OpBuilder detached(e.getContext());
  auto global = LLVM::GlobalOp::create(
      detached, e.getLoc(),
      LLVM::LLVMArrayType::get(e.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, name, e.getStringAttr(bytes),
      /*alignment=*/8);
  SymbolTable(getEnclosing<ModuleOp>(e)).insert(global);
  return e.emit<LLVM::AddressOfOp>(global);
}

Value sweep::emitStackBytes(Emitter &e, int64_t bytes) {
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(&getEnclosing<FunctionOpInterface>(e).front());
  return e.emit<LLVM::AllocaOp>(LLVM::LLVMPointerType::get(e.getContext()),
                                e.getI8Type(), e.i64(bytes), /*alignment=*/8);
}

void sweep::storeWords(Emitter &e, Value pointer, int64_t offset,
                       ArrayRef<Val> words) {
  for (auto [position, word] : llvm::enumerate(words))
    storeValue(e, e.offsetPointer(pointer, e.i64(offset + 8 * position)), word,
               {8});
}

Values sweep::emitExternalCall(Emitter &e, StringRef name, TypeRange results,
                               ValueRange arguments) {
  Type result = results.empty() ? LLVM::LLVMVoidType::get(e.getContext())
                                : results.front();
  OpBuilder detached(e.getContext());
  // Callers have kept the user's symbols clear of `name`.
  FailureOr<LLVM::LLVMFuncOp> callee = LLVM::lookupOrCreateFn(
      detached, SymbolTable::getNearestSymbolTable(e.getBlock()->getParentOp()),
      name, llvm::to_vector(arguments.getTypes()), result);
  return e.emit<LLVM::CallOp>(*callee, arguments).getResults();
}
