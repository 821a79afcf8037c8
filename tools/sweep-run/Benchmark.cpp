//===- Benchmark.cpp - Timing calls ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Benchmark.h"

#include <chrono>
#include <random>

using namespace sweep::harness;
using Clock = std::chrono::steady_clock;

static constexpr double minBatchMicroseconds = 1000;
static constexpr size_t maxBatchSize = size_t{1} << 16;

Expected<Benchmark> Benchmark::create(Rotation &rotation, Call call,
                                      Timer timer) {
  Benchmark benchmark(rotation, std::move(call), timer);
  if (Error error = benchmark.warmUp())
    return error;
  return benchmark;
}

Error Benchmark::warmUp() {
  // A driver may compile a kernel, or move a buffer, on its first use.
  for (size_t i = 0; i < rotation->getCopies().size(); ++i)
    if (Error error = call(rotation->takeNext()))
      return error;
  if (Error error = finish())
    return error;

  // One slow batch may be a hiccup, so it takes two in a row to stop.
  for (int longBatches = 0; longBatches < 2 && batchSize < maxBatchSize;) {
    Expected<double> microseconds = timeBatch();
    if (!microseconds)
      return microseconds.takeError();
    if (*microseconds >= minBatchMicroseconds) {
      ++longBatches;
    } else {
      longBatches = 0;
      batchSize *= 2;
    }
  }
  return Error::success();
}

Expected<double> Benchmark::timeBatch() {
  sweep_context *context = rotation->getContext().get();
  if (Error error = toError(sweep_timer_start(context)))
    return error;
  Clock::time_point start = Clock::now();
  for (size_t i = 0; i < batchSize; ++i)
    if (Error error = call(rotation->takeNext()))
      return error;
  std::chrono::duration<double, std::micro> onHost = Clock::now() - start;
  double onDevice = 0;
  if (Error error = toError(sweep_timer_stop(context, &onDevice)))
    return error;
  if (Error error = finish())
    return error;
  return timer == Timer::Host ? onHost.count() : onDevice;
}

Error Benchmark::sample() {
  Expected<double> microseconds = timeBatch();
  if (!microseconds)
    return microseconds.takeError();
  double each = *microseconds / batchSize;
  samples.insert(llvm::upper_bound(samples, each), each);
  return Error::success();
}

double Benchmark::getMedianMicroseconds() const {
  assert(!samples.empty() && "nothing has been measured");
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

Error sweep::harness::measure(llvm::MutableArrayRef<Benchmark> benchmarks,
                              double secondsEach, int minRounds) {
  auto end = Clock::now() +
             std::chrono::duration<double>(secondsEach * benchmarks.size());
  auto order = llvm::to_vector(llvm::make_pointer_range(benchmarks));
  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < minRounds || Clock::now() < end; ++round) {
    // None should always inherit the same one's sleeping threads or dirty
    // cache.
    std::shuffle(order.begin(), order.end(), random);
    for (Benchmark *benchmark : order)
      if (Error error = benchmark->sample())
        return error;
  }
  return Error::success();
}
