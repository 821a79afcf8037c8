//===- Print.h - Arrays as text ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_PRINT_H
#define SWEEP_RUN_PRINT_H

#include "HostArray.h"

namespace sweep::harness {

/// The shortest text that parses back to the scalar at `position`.
std::string formatScalar(const HostArray &array, size_t position);

/// Prints "2x2xf32 = [[1, 2], [3, 4]]". A dimension longer than 16, or than 6
/// in an array of over 1024 values, shows only 3 items at each end.
void printArray(const HostArray &array, raw_ostream &os);

} // namespace sweep::harness

#endif // SWEEP_RUN_PRINT_H
