// The field's annotation promises that no other object uses the padding.
struct Marked {
  double value;
  [[clang::annotate("sweep.padding=7")]] bool set;
};

extern "C" void store_marked(Marked *out, double value) {
  out->value = value;
  out->set = true;
}
