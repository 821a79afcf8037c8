//===- Benchmark.h - Timing an entry point ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_BENCHMARK_H
#define SWEEP_RUN_BENCHMARK_H

#include "Invocation.h"

namespace sweep::harness {

/// Times calls that rotate over enough copies of the tensors to miss the
/// last-level cache, in batches long enough for the timer.
class Benchmark {
public:
  /// Places the copies and warms up.
  static Expected<Benchmark> create(Entry entry, const Context &context,
                                    ArrayRef<Input> inputs);

  /// Times one more batch.
  Error sample();

  /// Of one call, over the samples so far.
  double getMedianMicroseconds() const;
  /// The bytes of each parameter that is read, plus of each that is written.
  size_t getBytesPerCall() const;
  double getGigabytesPerSecond() const;

private:
  Benchmark() = default;

  Error warmUp();
  /// Returns the microseconds of the whole batch.
  Expected<double> timeBatch();

  std::vector<Invocation> copies;
  size_t nextCopy = 0;
  size_t batchSize = 1;
  std::vector<double> samples;
};

/// Samples the benchmarks in turn, so that drift in the machine affects all
/// alike, for about `secondsEach` times their number.
Error measure(llvm::MutableArrayRef<Benchmark> benchmarks,
              double secondsEach = 0.3);

} // namespace sweep::harness

#endif // SWEEP_RUN_BENCHMARK_H
