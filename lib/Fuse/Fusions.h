//===- Fusions.h - The three fusions ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each looks back from `op`. If it finds something to fuse, it erases `op` and
// gives the fold that does its work.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_FUSE_FUSIONS_H
#define SWEEP_LIB_FUSE_FUSIONS_H

#include "Dataflow.h"

namespace sweep::fuse {

/// Moves one elementwise producer into `map`, or simplifies one input.
FoldOpInterface fuseProducer(FoldOpInterface op, Motion &motion);

/// Moves `op`, if it is elementwise, into the `finalize` of the fold it reads.
FoldOpInterface fuseAsConsumer(FoldOpInterface op, Motion &motion);

/// Merges `op` into an earlier reduction of the same source.
FoldOpInterface fuseAsSibling(FoldOpInterface op, Motion &motion);

} // namespace sweep::fuse

#endif // SWEEP_LIB_FUSE_FUSIONS_H
