// Loops that divide by an invariant. Each takes numbers between 0 and 1, and
// its divisors from the first of them.

#include "broadcast_divide.cpp"

static long getExtent(float fraction) { return 2 + long(fraction * 40); }

#define DEVIATION(name, entry)                                                 \
  extern "C" void name(double *out, const float *in, long n) {                 \
    *out = entry(in, in, n, getExtent(in[0]), getExtent(in[1]), 0, 1);         \
  }
DEVIATION(divide_u32, deviation_u32)
DEVIATION(divide_u64, deviation_u64)
DEVIATION(divide_i64, deviation_i64)

template <class Index>
static double unravel(const float *in, Index first, long n) {
  Index width = getExtent(in[0]), height = -getExtent(in[1]), hash = 0;
  for (long i = 0; i < n; ++i) {
    Index position = first + Index(i), row = position / width;
    hash ^= position % width + row % height * 64 + row / height;
  }
  return hash;
}

extern "C" void unravel_i32(double *out, const float *in, long n) {
  *out = unravel<int>(in, -1000, n);
}
extern "C" void unravel_i64(double *out, const float *in, long n) {
  *out = unravel<long>(in, -(1L << 50), n);
}

// Each run has a divisor of its own, and `Length` iterations.
template <int Length>
static double divideInRuns(const float *in, long n) {
  unsigned long hash = 0, length = Length + long(in[0]);
  for (long run = 0; run < n / Length; ++run) {
    unsigned long divisor = getExtent(in[run]);
#pragma nounroll
    for (unsigned long i = 0; i < length; ++i)
      hash += ((1UL << 50) + run + i) / divisor;
  }
  return hash;
}

#define RUNS(length)                                                           \
  extern "C" void runs_of_##length(double *out, const float *in, long n) {     \
    *out = divideInRuns<length>(in, n);                                        \
  }
RUNS(1)
RUNS(3)
RUNS(4)
RUNS(8)
