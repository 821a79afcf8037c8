//===- Kernels.h - The schedules --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_KERNELS_H
#define SWEEP_LIB_SCHEDULE_KERNELS_H

#include "KernelBuilder.h"

namespace sweep {

/// GPUs. A split scan that cannot look back takes two launches: one stores each
/// chunk's fold, and the next scans each chunk from the fold of those before
/// it.
void emitSimtReduce(KernelBuilder &k);
void emitSimtChunkFolds(KernelBuilder &k);
void emitSimtScan(KernelBuilder &k);

void emitSimtSlabs(KernelBuilder &k);

/// CPUs, for reduce and scan alike.
void emitCpuRows(KernelBuilder &k);
void emitCpuStrips(KernelBuilder &k);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_KERNELS_H
