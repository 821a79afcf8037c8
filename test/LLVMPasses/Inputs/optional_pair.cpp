// A pair reduction without a neutral element. The combine returns one of three
// stack slots, so -O3 leaves a `phi ptr` between allocas in the loop.
template <class T>
struct Maybe {
  T value;
  bool set;
};
struct Pair {
  float a, b;
};

static const Maybe<Pair> &combine(const Maybe<Pair> &l, const Maybe<Pair> &r,
                                  Maybe<Pair> &fresh) {
  if (!l.set)
    return r;
  if (!r.set)
    return l;
  fresh = {{l.value.a > r.value.a ? l.value.a : r.value.a,
            l.value.b > r.value.b ? l.value.b : r.value.b},
           true};
  return fresh;
}

extern "C" void fold_pairs(Maybe<Pair> *out, const Maybe<Pair> *in, long n) {
  Maybe<Pair> acc{{0, 0}, false};
  for (long i = 0; i < n; ++i) {
    Maybe<Pair> next = in[i], fresh;
    acc = combine(acc, next, fresh);
  }
  *out = acc;
}
