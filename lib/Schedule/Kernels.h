//===- Kernels.h - The schedules --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_KERNELS_H
#define SWEEP_LIB_SCHEDULE_KERNELS_H

#include "KernelBuilder.h"

namespace sweep {

/// GPUs. Without look-back a split scan takes two launches, and so does a split
/// reduction without fences. The first stores each chunk's fold. The second
/// scans each chunk from the fold of those before it, or folds each block's.

void emitSimtReduce(KernelBuilder &k);
void emitSimtChunkFolds(KernelBuilder &k);
void emitSimtScan(KernelBuilder &k);

void emitSimtSlabs(KernelBuilder &k);

/// CPUs, for reduce and scan alike.
void emitCpuRows(KernelBuilder &k);
void emitCpuStrips(KernelBuilder &k);
/// Stands in for the strips where nothing is folded.
bool suitsCpuMap(const Fold &fold, plan::Kernel kernel);
void emitCpuMap(KernelBuilder &k);

/// Any target.
void emitSerial(KernelBuilder &k);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_KERNELS_H
