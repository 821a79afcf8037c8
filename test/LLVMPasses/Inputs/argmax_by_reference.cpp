// The std::max idiom on a struct: -O3 leaves a `select ptr` between two
// allocas.
struct Best {
  double value;
  long index;
};

static const Best &better(const Best &l, const Best &r) {
  return r.value > l.value ? r : l;
}

extern "C" void argmax(Best *out, const double *in, long n) {
  Best acc{in[0], 0};
  for (long i = 1; i < n; ++i) {
    Best next{in[i], i};
    acc = better(acc, next);
  }
  *out = acc;
}
