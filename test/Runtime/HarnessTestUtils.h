//===- HarnessTestUtils.h - Arrays as text, for tests -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_RUNTIME_HARNESSTESTUTILS_H
#define SWEEP_TEST_RUNTIME_HARNESSTESTUTILS_H

#include "Literal.h"
#include "Print.h"

#include <gmock/gmock.h>

namespace sweep::harness {

constexpr ScalarType i1{ScalarType::Bool, 1}, i8{ScalarType::Int, 8},
    i24{ScalarType::Int, 24}, i32{ScalarType::Int, 32},
    i128{ScalarType::Int, 128}, f16{ScalarType::Float, 16},
    bf16{ScalarType::BFloat, 16}, f32{ScalarType::Float, 32},
    f64{ScalarType::Float, 64}, c64{ScalarType::Complex, 64};

/// The printed array, or the error's message.
inline std::string show(Expected<HostArray> array) {
  if (!array)
    return toString(array.takeError());
  std::string text;
  llvm::raw_string_ostream os(text);
  printArray(*array, os);
  return text;
}

inline HostArray makeArray(ScalarType type, StringRef literal) {
  return llvm::ExitOnError()(parseLiteral(literal, {type, /*rank=*/1}, {}));
}

} // namespace sweep::harness

#endif // SWEEP_TEST_RUNTIME_HARNESSTESTUTILS_H
