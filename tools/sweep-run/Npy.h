//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_NPY_H
#define SWEEP_RUN_NPY_H

#include "HostArray.h"

namespace sweep::harness {

/// Takes versions 1 to 3, either byte order and Fortran order. V2 is bf16 and
/// V16 is i128.
Expected<HostArray> parseNpy(StringRef contents);

void writeNpy(const HostArray &array, raw_ostream &os);

} // namespace sweep::harness

#endif // SWEEP_RUN_NPY_H
