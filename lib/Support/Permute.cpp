//===- Permute.cpp - Moving lanes to places chosen at run time ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/Permute.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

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
  Val indices = e.wrap(function.getArgument(1)) & (type.getNumElements() - 1);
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
  std::string name = (kPrefix + Twine(type.getNumElements())).str();

  auto function =
      cast_or_null<LLVM::LLVMFuncOp>(SymbolTable::lookupSymbolIn(module, name));
  if (!function)
    function = definePermute(module, name, type);
  return e.emit<LLVM::CallOp>(function, ValueRange{vector, indices})
      .getResult();
}

static Value slice(Emitter &e, Value first, Value second, int64_t begin,
                   int64_t count) {
  return e.createOrFold<vector::ShuffleOp>(
      first, second, llvm::to_vector(llvm::seq(begin, begin + count)));
}

/// Takes each half of the result from whichever half of `vector` has it.
static Value expand(Emitter &e, Value vector, Value indices,
                    int64_t registerWords,
                    function_ref<Value(Emitter &, Value, Value)> permute) {
  int64_t words = cast<VectorType>(vector.getType()).getNumElements();
  if (words <= registerWords)
    return permute(e, vector, indices);
  int64_t half = words / 2;
  Values halves;
  for (int64_t begin : {int64_t{0}, half}) {
    Value own = slice(e, indices, indices, begin, half);
    Value low = expand(e, slice(e, vector, vector, 0, half), own, registerWords,
                       permute);
    Value high = expand(e, slice(e, vector, vector, half, half), own,
                        registerWords, permute);
    if (!low || !high)
      return {};
    halves.push_back(e.select((e.wrap(own) & half).equals(0), low, high));
  }
  return slice(e, halves[0], halves[1], 0, words);
}

void sweep::expandPermutes(
    Operation *kernel, int64_t registerWords,
    function_ref<Value(Emitter &, Value, Value)> permute) {
  kernel->walk([&](LLVM::CallOp call) {
    if (!call.getCallee().value_or("").starts_with(kPrefix))
      return;
    Emitter e(call);
    if (Value result = expand(e, call.getOperand(0), call.getOperand(1),
                              registerWords, permute)) {
      call.getResult().replaceAllUsesWith(result);
      call.erase();
    }
  });
}
