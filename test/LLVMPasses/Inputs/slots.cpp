// Folds whose partial results -O3 leaves on the stack. Each takes numbers
// between 0 and 1.

struct Range {
  float low, high;
};
struct Sample {
  Range range;
  double key;
  long index;
};

static Sample makeSample(const double *in, long i) {
  return {{float(in[i]), float(in[i]) + 1}, in[i], i};
}
static const Sample &larger(const Sample &l, const Sample &r) {
  return r.key > l.key ? r : l;
}
static const Sample &smaller(const Sample &l, const Sample &r) {
  return r.key < l.key ? r : l;
}
static double summarize(const Sample &sample) {
  return sample.range.low + sample.range.high + sample.key + sample.index;
}

extern "C" void nested_structs(double *out, const double *in, long n) {
  Sample best = makeSample(in, 0);
  for (long i = 1; i < n; ++i)
    best = larger(best, makeSample(in, i));
  *out = summarize(best);
}

extern "C" void chain_of_merges(double *out, const double *in, long n) {
  Sample middle = makeSample(in, 0);
  for (long i = 1; i + 1 < n; i += 2) {
    Sample a = makeSample(in, i), b = makeSample(in, i + 1);
    middle = larger(smaller(a, b), smaller(larger(a, b), middle));
  }
  *out = summarize(middle);
}

extern "C" void byte_arrays(double *out, const double *in, long n) {
  char best[24] = {}, next[24];
  double key = 0;
  for (long i = 0; i < n; ++i) {
    Sample sample = makeSample(in, i);
    __builtin_memcpy(next, &sample, sizeof(next));
    __builtin_memmove(best, sample.key > key ? next : best, sizeof(best));
    __builtin_memcpy(&key, best + 8, sizeof(key));
  }
  Sample result;
  __builtin_memcpy(&result, best, sizeof(best));
  *out = summarize(result);
}

struct Moments {
  double sum, squares;
  long count;
};

extern "C" void store_through_merge(double *out, const double *in, long n) {
  Moments low = {}, high = {};
  for (long i = 0; i < n; ++i) {
    Moments &own = in[i] < 0.5 ? low : high;
    own = {own.sum + in[i], own.squares + in[i] * in[i], own.count + 1};
  }
  *out =
      low.sum + low.squares * low.count - high.sum * high.count + high.squares;
}

extern "C" void swapped_pointers(double *out, const double *in, long n) {
  Moments first = {}, second = {}, *from = &first, *to = &second;
  for (long i = 0; i < n; ++i) {
    *to = {from->sum + in[i], to->squares + from->sum, from->count + 1};
    Moments *written = to;
    to = from;
    from = written;
  }
  *out = first.sum + first.squares - second.squares + from->count;
}

extern "C" void store_after_merge(double *out, const double *in, long n) {
  Sample best = makeSample(in, 0);
  for (long i = 1; i < n; ++i) {
    Sample next = makeSample(in, i);
    const Sample &chosen = larger(best, next);
    best.index -= 1;
    next.range.low = 2;
    best = chosen;
  }
  *out = summarize(best);
}

extern "C" void fields_of_one_slot(double *out, const double *in, long n) {
  struct {
    Sample least, most;
  } both = {makeSample(in, 0), makeSample(in, 0)};
  for (long i = 1; i < n; ++i) {
    Sample &end = in[i] < both.least.key ? both.least : both.most;
    end = {end.range, in[i], end.index + i};
  }
  *out = summarize(both.least) - summarize(both.most);
}

struct Point {
  double x, y, weight;
};

extern "C" void slot_or_memory(double *out, const Point *in, long n) {
  Point best = {0, 0, 0};
  for (long i = 0; i < n; ++i) {
    const Point &heavier = in[i].weight > best.weight ? in[i] : best;
    best = {heavier.x, heavier.y, heavier.weight * 0.9999999};
  }
  *out = best.x + best.y + best.weight;
}

struct Found {
  double value;
  bool set;
};

static const Found &either(const Found &l, const Found &r) {
  return r.set ? r : l;
}

extern "C" void padded_optional(double *out, const double *in, long n) {
  Found last = {0, false};
  double sum = 0;
  for (long i = 0; i < n; ++i) {
    Found next = {in[i], in[i] > 0.5};
    last = either(last, next);
    sum += last.value;
  }
  *out = sum + last.set;
}
