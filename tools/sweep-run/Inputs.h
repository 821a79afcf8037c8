//===- Inputs.h - The arguments of an entry point ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_INPUTS_H
#define SWEEP_RUN_INPUTS_H

#include "Layout.h"
#include "Library.h"
#include "Random.h"

namespace sweep::harness {

struct Input {
  /// Has the argument's type and a shape that it allows.
  HostArray array;
  std::optional<LayoutRequest> layout = std::nullopt;
};

/// Makes one input for each argument. A source is a .npy file or else a
/// literal. With no sources all inputs are random, and every dynamic extent
/// gets one value that makes for a few million elements. Each of the
/// `layouts` is "N=OFFSET:S0,S1,...", for argument N.
Expected<std::vector<Input>> makeInputs(Entry entry,
                                        ArrayRef<std::string> sources,
                                        const RandomOptions &random,
                                        ArrayRef<std::string> layouts = {});

} // namespace sweep::harness

#endif // SWEEP_RUN_INPUTS_H
