// A lazy broadcast indexed linearly: one division and one remainder per
// element, by divisors that are unknown at compile time and invariant in the
// loop.
template <class Index>
static float squared_deviation(const float *x, const float *mean, Index n,
                               Index rows, Index cols, Index first,
                               Index step) {
  float sum = 0;
  for (Index i = first; i < n; i += step) {
    float d = x[i] - mean[(i / rows) % cols];
    sum += d * d;
  }
  return sum;
}

#define ENTRY(name, Index)                                                     \
  extern "C" float name(const float *x, const float *mean, Index n,            \
                        Index rows, Index cols, Index first, Index step) {     \
    return squared_deviation(x, mean, n, rows, cols, first, step);             \
  }
ENTRY(deviation_u32, unsigned)
ENTRY(deviation_u64, unsigned long)
ENTRY(deviation_i64, long)
