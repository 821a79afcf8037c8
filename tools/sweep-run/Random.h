//===- Random.h - Random inputs ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_RANDOM_H
#define SWEEP_RUN_RANDOM_H

#include "HostArray.h"

#include <optional>

namespace sweep::harness {

/// From `low` up to but not including `high`.
struct Range {
  /// Parses "LOW:HIGH".
  static Expected<Range> parse(StringRef text);

  double low;
  double high;
};

struct RandomOptions {
  /// The same options, but with data unrelated to that of any other `stream`.
  RandomOptions fork(uint64_t stream) const;

  uint64_t seed = 1;
  /// By default floats lie in [-1, 1) and integers take any value. Booleans
  /// always take both.
  std::optional<Range> range;
};

/// The values are uniform, and the same on every machine.
Expected<HostArray> makeRandom(ScalarType type, ArrayRef<int64_t> shape,
                               const RandomOptions &options);

} // namespace sweep::harness

#endif // SWEEP_RUN_RANDOM_H
