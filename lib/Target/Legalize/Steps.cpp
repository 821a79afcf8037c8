//===- Steps.cpp - The steps from LLVM IR to legal IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace sweep::legalize {

Error verify(Module &module, StringRef stage) {
  std::string message;
  raw_string_ostream os(message);
  if (verifyModule(module, &os))
    return createStringError("invalid LLVM IR " + stage + ": " + message);
  return Error::success();
}

Error legalizeTypes(Function &kernel, Limits limits) {
  if (Error error = splitAggregates(kernel))
    return error;
  expandBitcasts(kernel, limits);
  if (Error error = splitVectors(kernel, limits))
    return error;
  if (Error error = emulateFloats(kernel, /*alsoHalf=*/!limits.hasHalf))
    return error;
  if (Error error = promoteIntegers(kernel))
    return error;
  return splitIntegers(kernel);
}

} // namespace sweep::legalize
