//===- Benchmark.cpp - Timing an entry point ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Benchmark.h"

#include <chrono>

using namespace sweep::harness;

static constexpr size_t rotatedBytes = size_t{256} << 20;
static constexpr size_t maxCopies = 1024;
static constexpr double minBatchMicroseconds = 1000;
static constexpr size_t maxBatchSize = size_t{1} << 16;
static constexpr int minSamples = 5;

static unsigned countAccesses(uint32_t flags) {
  return std::popcount(flags & (SWEEP_PARAM_READ | SWEEP_PARAM_WRITTEN));
}

Expected<Benchmark> Benchmark::create(Entry entry, const Context &context,
                                      ArrayRef<Input> inputs) {
  Benchmark benchmark;
  size_t touched = 0, allocated = 0;
  // A sparse view touches little of its allocation, hence the second limit.
  while (touched < rotatedBytes && allocated < 4 * rotatedBytes &&
         benchmark.copies.size() < maxCopies) {
    Expected<Invocation> copy = Invocation::create(entry, context, inputs);
    if (!copy)
      return copy.takeError();
    for (auto [position, param] : llvm::enumerate(entry.getParams())) {
      if (const DeviceTensor *tensor = copy->getTensor(position)) {
        touched +=
            countAccesses(param.flags) ? tensor->getLayout().getViewBytes() : 0;
        allocated += tensor->getLayout().getAllocationBytes();
      }
    }
    benchmark.copies.push_back(std::move(*copy));
  }
  if (Error error = benchmark.warmUp())
    return error;
  return benchmark;
}

Error Benchmark::warmUp() {
  // A driver may compile a kernel, or move a buffer, on its first use.
  for (const Invocation &copy : copies)
    if (Error error = copy.call())
      return error;
  if (Error error = copies.front().finish())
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
  sweep_context *context = copies.front().getContext().get();
  if (Error error = toError(sweep_timer_start(context)))
    return error;
  for (size_t i = 0; i < batchSize; ++i) {
    if (Error error = copies[nextCopy].call())
      return error;
    if (++nextCopy == copies.size())
      nextCopy = 0;
  }
  double microseconds = 0;
  if (Error error = toError(sweep_timer_stop(context, &microseconds)))
    return error;
  if (Error error = copies.front().finish())
    return error;
  return microseconds;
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

size_t Benchmark::getBytesPerCall() const {
  const Invocation &invocation = copies.front();
  size_t bytes = 0;
  for (auto [position, param] :
       llvm::enumerate(invocation.getEntry().getParams()))
    if (const DeviceTensor *tensor = invocation.getTensor(position))
      bytes += tensor->getLayout().getViewBytes() * countAccesses(param.flags);
  return bytes;
}

double Benchmark::getGigabytesPerSecond() const {
  double microseconds = getMedianMicroseconds();
  return microseconds > 0 ? getBytesPerCall() / microseconds / 1e3 : 0;
}

Error sweep::harness::measure(llvm::MutableArrayRef<Benchmark> benchmarks,
                              double secondsEach) {
  using Clock = std::chrono::steady_clock;
  auto end = Clock::now() +
             std::chrono::duration<double>(secondsEach * benchmarks.size());
  for (int round = 0; round < minSamples || Clock::now() < end; ++round)
    for (Benchmark &benchmark : benchmarks)
      if (Error error = benchmark.sample())
        return error;
  return Error::success();
}
