//===- threads.cpp - Calls threads.mlir from several threads at once ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sums.h"

#include <barrier>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

constexpr int kThreads = 4, kRounds = 6;
constexpr int64_t kSizes[] = {300007, 5, 70001, 150000};

static void require(bool holds, const char *what) {
  if (holds)
    return;
  std::fprintf(stderr, "%s; last error: %s\n", what, sweep_last_error());
  std::_Exit(1);
}

static void check(sweep_status status) {
  require(status == SWEEP_OK, "a call failed");
}

static std::vector<float> makeValues(int64_t size) {
  std::vector<float> values(size);
  for (int64_t i = 0; i < size; ++i)
    values[i] = 1.0F / (1 + (i + size) % 97);
  return values;
}

namespace {
/// A context, and one buffer for the input, the running sums and their total.
class Stream {
public:
  explicit Stream(const char *device) {
    check(sweep_context_create(device, &context));
    check(sweep_buffer_alloc(context, (2 * kSizes[0] + 1) * sizeof(float),
                             &buffer));
  }
  ~Stream() {
    sweep_buffer_free(context, buffer);
    sweep_context_destroy(context);
  }

  void load(int64_t count) {
    size = count;
    check(sweep_buffer_write(context, buffer, 0, makeValues(size).data(),
                             size * sizeof(float)));
  }

  sweep_status enqueue(int rank = 1) {
    DLTensor x = view(0, rank), running = view(size, 1),
             total = view(2 * size, 0);
    return sums(context, &x, &running, &total);
  }

  std::vector<float> finish() {
    check(sweep_context_check(context));
    std::vector<float> results(size + 1);
    check(sweep_buffer_read(context, buffer, size * sizeof(float),
                            results.data(), results.size() * sizeof(float)));
    return results;
  }

private:
  DLTensor view(uint64_t first, int rank) {
    return {
        buffer,  sweep_context_device(context), rank, {kDLFloat, 32, 1}, &size,
        nullptr, first * sizeof(float)};
  }

  sweep_context *context = nullptr;
  void *buffer = nullptr;
  int64_t size = 0;
};
} // namespace

using Results = std::vector<std::vector<float>>;

/// Keeps two streams busy with different sizes. The threads start together, so
/// they also race to load the driver.
static Results work(const char *device, int thread, std::barrier<> &together) {
  together.arrive_and_wait();
  Stream streams[] = {Stream(device), Stream(device)};
  Results results;
  for (int round = 0; round < kRounds; ++round) {
    for (int own : {0, 1})
      streams[own].load(kSizes[(thread + round + own) % std::size(kSizes)]);
    require(streams[0].enqueue(2 + thread) != SWEEP_OK, "a wrong rank passed");
    together.arrive_and_wait();
    require(std::strstr(sweep_last_error(),
                        ("has rank " + std::to_string(2 + thread)).c_str()),
            "the message is another thread's");
    for (int own : {0, 1, 0, 1})
      check(streams[own].enqueue());
    for (Stream &stream : streams)
      results.push_back(stream.finish());
  }
  return results;
}

static Results runAlone(const char *device) {
  Stream stream(device);
  Results results;
  for (int64_t size : kSizes) {
    stream.load(size);
    check(stream.enqueue());
    results.push_back(stream.finish());
    double running = 0, total = 0;
    for (float value : makeValues(size))
      total += running += value;
    require(std::abs(results.back().back() / total - 1) < 1e-4,
            "the total is wrong");
  }
  return results;
}

int main(int, char **argv) {
  Results results[kThreads];
  std::barrier together(kThreads);
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread)
    threads.emplace_back(
        [&, thread] { results[thread] = work(argv[1], thread, together); });
  for (std::thread &thread : threads)
    thread.join();

  Results expected = runAlone(argv[1]);
  int same = 0;
  for (int thread = 0; thread < kThreads; ++thread)
    for (int at = 0; at < 2 * kRounds; ++at)
      same += results[thread][at] ==
              expected[(thread + at / 2 + at % 2) % std::size(kSizes)];
  std::printf("%d of %d results have the same bits\n", same,
              2 * kRounds * kThreads);
}
