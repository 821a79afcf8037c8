# Each target has its own way to an inverse and a product, and all run here.
#
# RUN: %python %s > %t.ll
# RUN: %cxx -std=c++20 -O2 -march=native -c %S/Inputs/check_division.cpp -o %t.o
# DEFINE: %{check} = -passes=sweep-expand-broadcast -S %t.ll -pass-remarks=sweep \
# DEFINE:   2> %t.remarks | grep -v '^target ' \
# DEFINE:   | clang++ -w -O2 -march=native %t.o -x ir - -o %t && %t \
# DEFINE:   && grep multiplication %t.remarks | count 32
# RUN: %sweep_opt_llvm -mtriple=x86_64 %{check}
# RUN: %sweep_opt_llvm -mtriple=spirv64 %{check}

"""Prints loops that divide by an invariant, for check_division.cpp."""

NAMES = "u8 u8_7 s8 u16 u16_15 s16 u32 u32_31 s32 u64 u64_31 u64_32 u64_63"
NAMES += " s64 s64_31 s64_32"

for name in NAMES.split():
    sign, (width, _, known) = name[0], name[1:].partition("_")
    word, narrow = f"i{width}", f"i{known or width}"
    cut, extend = ("trunc", "sext" if sign == "s" else "zext")
    if not known:
        cut = extend = "bitcast"
    print(f"""
define void @{name}(ptr noalias %in, {word} %divisor, i64 %count,
                    ptr noalias %quotients, ptr noalias %remainders) {{
entry:
  %d.cut = {cut} {word} %divisor to {narrow}
  %d = {extend} {narrow} %d.cut to {word}
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %count
  br i1 %more, label %body, label %exit
body:
  %n.at = getelementptr {word}, ptr %in, i64 %i
  %q.at = getelementptr {word}, ptr %quotients, i64 %i
  %r.at = getelementptr {word}, ptr %remainders, i64 %i
  %numerator = load {word}, ptr %n.at
  %n.cut = {cut} {word} %numerator to {narrow}
  %n = {extend} {narrow} %n.cut to {word}
  %q = {sign}div {word} %n, %d
  %r = {sign}rem {word} %n, %d
  store {word} %q, ptr %q.at
  store {word} %r, ptr %r.at
  %next = add nsw i64 %i, 1
  br label %head
exit:
  ret void
}}""")
