//===- Effects.h - What an op may do to a buffer ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_EFFECTS_H
#define SWEEP_SUPPORT_EFFECTS_H

#include "mlir/Analysis/AliasAnalysis.h"

namespace sweep {

/// Whether `op` may write or free `buffer`, or with `byReads` read it. Unlike
/// `getModRef`, it sees frees and looks into regions.
bool mayDisturb(mlir::Operation *op, mlir::Value buffer, bool byReads,
                mlir::AliasAnalysis &aliases);

} // namespace sweep

#endif // SWEEP_SUPPORT_EFFECTS_H
