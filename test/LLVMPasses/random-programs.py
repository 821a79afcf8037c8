# An unoptimised build is the reference. The passes run within -O2, and alone on
# IR that nothing else has simplified.
#
# RUN: %python %s 1 40 > %t.c
# RUN: clang -O0 %t.c -o %t.plain && %t.plain > %t.expected
# RUN: %sweep_clang -O2 -fverify-intermediate-code -Rpass=sweep %t.c -o %t 2> %t.remarks
# RUN: %t | diff %t.expected -
# RUN: FileCheck %s < %t.remarks
# RUN: clang -O1 -Xclang -disable-llvm-passes -emit-llvm -c %t.c -o - \
# RUN:   | %sweep_opt_llvm -passes=mem2reg,sweep -verify-each -pass-remarks=sweep \
# RUN:     -verify-dom-info -verify-loop-info -verify-scev -o %t.bc 2> %t.remarks
# RUN: clang -O0 %t.bc -o %t && %t | diff %t.expected -
# RUN: FileCheck %s < %t.remarks
#
# CHECK-DAG: became values
# CHECK-DAG: bytes of padding
# CHECK-DAG: became a multiplication

"""Prints C functions that merge pointers to padded structs, and divide in loops."""

import random
import sys

seed, count = map(int, sys.argv[1:])
draw = random.Random(seed)
INTEGERS = ["uint8_t", "int16_t", "uint32_t", "int32_t", "uint64_t", "int64_t"]
SLOTS, POINTERS = "abc", "pq"


def draw_struct(name, inner):
    """Gives the paths of its leaves."""
    members, leaves = [], []
    for index in range(draw.randint(1, 3)):
        if inner and draw.random() < 0.3:
            members.append(f"struct {name}_inner f{index};")
            leaves += [f"f{index}.{leaf}" for leaf in inner]
        elif draw.random() < 0.2:
            members.append(f"uint8_t f{index}[3];")
            leaves += [f"f{index}[{at}]" for at in range(3)]
        else:
            members.append(f"{draw.choice(INTEGERS)} f{index};")
            leaves.append(f"f{index}")
    print(f"struct {name} {{ {' '.join(members)} }};")
    return leaves


class Function:
    def __init__(self, name):
        self.name = name
        self.leaves = draw_struct(name, draw_struct(f"{name}_inner", None))
        self.addresses = [f"&{slot}" for slot in SLOTS] + list(POINTERS)
        self.addresses += ["memory"] * (draw.random() < 0.4)

    def address(self):
        first, second = draw.choices(self.addresses, k=2)
        return draw.choice([f"({first})", f"({self.test()} ? {first} : {second})"])

    def field(self):
        return f"{self.address()}->{draw.choice(self.leaves)}"

    def test(self):
        return f"(h >> {draw.randrange(40)} & 1)"

    def divide(self):
        cast = f"({draw.choice(INTEGERS[2:])})"
        numerator = draw.choice(["h", "(uint16_t)h", "(int8_t)h", self.field()])
        # An even numerator plus one is never the least number.
        divisor = f"{cast}{draw.choice(['d', 'e', '(int16_t)d', '(uint8_t)e'])}"
        numerator = f"({cast}{numerator} | 1)"
        divided = f"mix(h, {numerator} {draw.choice('/%')} {divisor})"
        return f"if ({divisor}) h = {divided};"

    def loop(self, depth):
        end = draw.choice(["2", "5", "n", "n", "(int)(h & 7)"])
        head = draw.choice(
            [
                f"for (int i = 0, end = {end}; i < end; ++i)",
                f"for (int i = {end}; i != 0; --i)",
                f"for (int i = {end}; i > 0 && (h & 15); i -= 2)",
            ]
        )
        return f"{head} {{\n{self.block(depth)}\n}}"

    def statement(self, depth):
        simple = [
            lambda: f"{draw.choice(POINTERS)} = {self.address()};",
            lambda: f"{self.field()} = h;",
            lambda: f"h = mix(h, {self.field()});",
            lambda: f"*{self.address()} = *{self.address()};",
            lambda: f"memset({self.address()}, h & {draw.choice([0, 255])}, sizeof a);",
            lambda: f"{{ S fresh; {self.fill('fresh')} *{self.address()} = fresh; }}",
            self.divide,
        ]
        nested = [
            lambda: f"if {self.test()} {{\n{self.block(depth + 1)}\n}}",
            lambda: self.loop(depth + 1),
            lambda: self.loop(depth + 1),
        ]
        return draw.choice(simple + nested * (depth < 2))()

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(draw.randint(2, 5)))

    def fill(self, slot):
        return " ".join(f"{slot}.{leaf} = h = mix(h, 1);" for leaf in self.leaves)

    def print(self):
        print(f"uint64_t {self.name}(void *any, uint64_t h, int n, long d, long e) {{")
        print(f"typedef struct {self.name} S; S a, b, c, *p = &a, *q = &b;")
        print("S *memory = any;", *map(self.fill, [*SLOTS, "(*memory)"]))
        print(self.block(0), self.loop(1), sep="\n")
        for slot in [*SLOTS, "(*memory)", "(*p)"]:
            print(*(f"h = mix(h, {slot}.{leaf});" for leaf in self.leaves))
        print("return h; }")


print("""#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define mix(h, x) ((h ^ h >> 29) * 0x9e3779b97f4a7c15 + (uint64_t)(x))""")
names = [f"fold{index}" for index in range(count)]
for name in names:
    Function(name).print()
print(f"""
uint64_t (*volatile folds[])(void *, uint64_t, int, long, long) = {{{", ".join(names)}}};
int main(void) {{
  void *memory = malloc(1024);
  for (int f = 0; f < {count}; ++f) {{
    uint64_t h = f;
    for (int i = 0; i < 256; ++i)
      h = folds[f](memory, h, i % 9, (long)h >> i % 64, i - 128);
    printf("fold%d %lx\\n", f, h);
  }}
}}""")
