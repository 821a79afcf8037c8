//===- Permute.cpp - Moving lanes to places chosen at run time ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/Permute.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace sweep;

constexpr StringLiteral kPrefix = "sweep_permute_";

static LLVM::LLVMFuncOp definePermute(Operation *module, StringRef name,
                                      VectorType type) {
  Emitter e(module->getLoc(), module->getContext());
  e.setInsertionPointToStart(&module->getRegion(0).front());
  auto function = e.emit<LLVM::LLVMFuncOp>(
      name, LLVM::LLVMFunctionType::get(type, {type, type}),
      LLVM::Linkage::Internal);
  function.setAlwaysInline(true);
  e.setInsertionPointToStart(function.addEntryBlock(e));
  Value vector = function.getArgument(0), result = vector;
  // Indices that seem to depend on the data are not hoisted out of a loop one
  // by one.
  Val indices = e.wrap(function.getArgument(1));
  indices = indices |
            (e.wrap(vector) & (indices >> (type.getElementTypeBitWidth() - 1)));
  indices = indices & (type.getNumElements() - 1);
  for (int64_t number : llvm::seq(type.getNumElements())) {
    Val lane = e.i32(number);
    Value index = e.emit<LLVM::ExtractElementOp>(indices, lane);
    Value word = e.emit<LLVM::ExtractElementOp>(vector, index);
    result = e.emit<LLVM::InsertElementOp>(result, word, lane);
  }
  e.emit<LLVM::ReturnOp>(result);
  return function;
}

Value sweep::permuteWords(Emitter &e, Operation *module, Value vector,
                          Value indices) {
  auto type = cast<VectorType>(vector.getType());
  std::string name = (kPrefix + Twine(type.getNumElements()) + "xi" +
                      Twine(type.getElementTypeBitWidth()))
                         .str();

  auto function =
      cast_or_null<LLVM::LLVMFuncOp>(SymbolTable::lookupSymbolIn(module, name));
  if (!function)
    function = definePermute(module, name, type);
  return e.emit<LLVM::CallOp>(function, ValueRange{vector, indices})
      .getResult();
}

void sweep::replacePermutes(
    Operation *kernel, function_ref<Value(Emitter &, Value, Value)> permute) {
  kernel->walk([&](LLVM::CallOp call) {
    if (!call.getCallee().value_or("").starts_with(kPrefix))
      return;
    Emitter e(call);
    if (Value result = permute(e, call.getOperand(0), call.getOperand(1))) {
      call.getResult().replaceAllUsesWith(result);
      call.erase();
    }
  });
}
