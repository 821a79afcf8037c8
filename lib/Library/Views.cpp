//===- Views.cpp - Memrefs at an address ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Views.h"

#include "Steps.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/Storage.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;

Val sweep::callWithWords(Emitter &e, StringRef name, ArrayRef<Val> words) {
  Values arguments = {getCall(e)};
  llvm::append_range(arguments, words);
  return e.wrap(emitExternalCall(e, name, e.getI64Type(), arguments).front());
}

SmallVector<Val> sweep::getDenseStrides(Emitter &e, ArrayRef<Val> shape) {
  SmallVector<Val> strides(shape.size() + 1);
  Val elements = e.i64(1);
  for (size_t dim : llvm::reverse(llvm::seq(shape.size()))) {
    strides[dim] = elements;
    elements = elements * shape[dim];
  }
  strides.back() = elements;
  return strides;
}

Value sweep::makeView(Emitter &e, MemRefType type, Val address,
                      ArrayRef<Val> shape, ArrayRef<Val> strides) {
  int64_t offset = type.getStridesAndOffset().second;
  offset = ShapedType::isStatic(offset) ? offset : 0;
  Value base = e.emit<LLVM::IntToPtrOp>(
      e.getType<LLVM::LLVMPointerType>(),
      Value(address - offset * getStorageBytes(type.getElementType())));

  Values fields = {base, base, e.i64(offset)};
  llvm::append_range(fields, shape);
  llvm::append_range(fields, strides.take_front(shape.size()));
  Value descriptor = MemRefDescriptor::pack(
      e, e.getLoc(), LLVMTypeConverter(e.getContext()), type, fields);
  return e.emit<UnrealizedConversionCastOp>(type, descriptor).getResult(0);
}

void sweep::replaceWithView(Operation *op,
                            function_ref<Val(Emitter &, Val)> place) {
  Emitter e(op);
  auto type = cast<MemRefType>(op->getResult(0).getType());
  SmallVector<Val> shape;
  for (OpFoldResult extent : getMixedValues(
           type.getShape(),
           op->getOperands().take_front(type.getNumDynamicDims()), e))
    shape.push_back(e.toI64(extent));
  SmallVector<Val> strides = getDenseStrides(e, shape);
  Val address =
      place(e, strides.back() * getStorageBytes(type.getElementType()));
  op->getResult(0).replaceAllUsesWith(
      makeView(e, type, address, shape, strides));
  op->erase();
}
