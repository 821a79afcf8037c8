//===- Benchmark.h - Timing calls -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_BENCHMARK_H
#define SWEEP_RUN_BENCHMARK_H

#include "Rotation.h"

namespace sweep::harness {

/// Times calls on a rotation's copies, in batches long enough for the timer.
class Benchmark {
public:
  using Call = Rotation::Call;

  enum class Timer {
    /// Until the device has finished.
    Device,
    /// Until the calls have returned.
    Host,
  };

  /// Warms up. The rotation must outlive the benchmark.
  static Expected<Benchmark> create(Rotation &rotation, Call call,
                                    Timer timer = Timer::Device);

  /// Times one more batch.
  Error sample();

  /// Of one call, over the samples so far.
  double getMedianMicroseconds() const;

private:
  Benchmark(Rotation &rotation, Call call, Timer timer)
      : rotation(&rotation), call(std::move(call)), timer(timer) {}

  Error warmUp();
  Error finish() const { return rotation->getCopies().front().finish(); }
  /// Returns the microseconds of the whole batch.
  Expected<double> timeBatch();

  Rotation *rotation;
  Call call;
  Timer timer;
  size_t batchSize = 1;
  std::vector<double> samples;
};

/// Samples the benchmarks in turn, so that drift in the machine affects all
/// alike, for about `secondsEach` times their number.
Error measure(llvm::MutableArrayRef<Benchmark> benchmarks,
              double secondsEach = 0.3, int minRounds = 5);

} // namespace sweep::harness

#endif // SWEEP_RUN_BENCHMARK_H
