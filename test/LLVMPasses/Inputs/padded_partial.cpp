// `store_partial` writes 9 of a partial's 16 bytes; whoever then loads or
// copies it whole reads 7 bytes that nothing wrote.
struct Partial {
  double value;
  bool set;
};

extern "C" void store_partial(Partial *out, long slot, double value) {
  out[slot] = Partial{value, true};
}

// Here the bytes after the flag belong to `tag` (tail padding is reused), so
// `store_base` must stay as it is.
struct Base {
  Base() {}
  double value;
  bool set;
};
struct Derived : Base {
  char tag;
};

extern "C" void store_base(Base *out, double value) {
  out->value = value;
  out->set = true;
}
extern "C" char tag_after_store(Derived *d, double value) {
  d->tag = 7;
  store_base(d, value);
  return d->tag;
}
