//===- Lanes.h - Folds across the lanes of a vector -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only vectorizable operators come here, and those cannot trap, so lanes that
// are then discarded may hold anything.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_LANES_H
#define SWEEP_LIB_SCHEDULE_LANES_H

#include "Combiner.h"

namespace sweep {

/// Lane i of the result is lane `source(i)` of `first` followed by `second`.
mlir::Value permuteLanes(Emitter &emitter, mlir::Value first,
                         mlir::Value second, int64_t lanes,
                         llvm::function_ref<int64_t(int64_t)> source);

/// The vector 0, 1, 2, ... of integers of `bits` bits.
Val getLaneNumbers(Emitter &emitter, unsigned bits, int64_t lanes);

/// Holds in the first `count` lanes. `count` is an i32, and not negative.
Val getLaneMask(Emitter &emitter, Val count, int64_t lanes);
/// The same for lanes `begin` to `end`.
Val getLaneMask(Emitter &emitter, Val begin, Val end, int64_t lanes);

Partial splatLanes(KernelBuilder &k, const Partial &scalar, int64_t lanes);
Partial extractLane(KernelBuilder &k, const Partial &vector, int64_t lane);

/// Converts between a vector and its lanes, each with the vector's flag.
Partials splitLanes(KernelBuilder &k, const Partial &vector, int64_t lanes);
Values joinLanes(KernelBuilder &k, llvm::ArrayRef<Values> scalars);

/// Folds the lanes of some consecutive vectors to one scalar partial, in order
/// unless the operator commutes. Their number is a power of two, and if there
/// are several, all are set. Of a lone vector, only `count` lanes may exist.
Partial foldLanes(KernelBuilder &k, llvm::ArrayRef<Partial> vectors,
                  int64_t lanes, Val count = {});

/// As Combiner::scan, but along the lanes of a power of two of consecutive set
/// vectors. All lanes of `prefix` are equal, before and after.
Partials scanLanes(KernelBuilder &k, Prefix &prefix,
                   llvm::ArrayRef<Partial> vectors, int64_t lanes);

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_LANES_H
