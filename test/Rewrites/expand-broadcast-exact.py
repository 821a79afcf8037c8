"""An expanded broadcast index equals plain division, at every boundary."""

# RUN: %python %s %t.expanded --sweep-expand-broadcast
# RUN: %python %s %t.divided

import ctypes
import itertools
import math
import random
import sys

import native

DELTA_LIMIT = 1 << 30
POWERS = [2**k + d for k in range(2, 35) for d in (-1, 0, 1)]
DIVISORS = [1, 2, 3, 7, 641, 10**9, 2**40 + 3, *POWERS]
# Constant extents and strides, whose inverses and runs the pass works out itself.
STATIC = [
    *(([2**62 // d, d], [5, 0]) for d in [1, 2, 3, 7, 2**16 + 1, 2**30, 2**32 + 1]),
    ([2**50, 5, 3, 7], [0, 0, 7, 1]),
    ([2**50, 5, 3, 7], [5, 1, 0, 0]),
    ([2**50, 5, 1, 7], [-35, -7, 9, -1]),
    ([2**50, 5, 3, 7], [0, 7, 0, 1]),
]


def write_function(name, rank, constants=()):
    names = [f"%{kind}{dim}" for kind in "es" for dim in range(rank)]
    arguments = "" if constants else "".join(f", {name}: i64" for name in names)
    definitions = "\n".join(
        f"{name} = arith.constant {value} : i64"
        for name, value in zip(names, constants, strict=False)
    )
    return f"""
      func.func @{name}(%base: i64, %delta: i32{arguments}) -> i64 {{
        {definitions}
        %offset = sweep.broadcast_index %base + %delta
            extents [{", ".join(names[:rank])}] strides [{", ".join(names[rank:])}]
        return %offset : i64
      }}"""


def divide(index, extents, strides):
    offset = 0
    for extent, stride in zip(extents[:0:-1], strides[:0:-1], strict=True):
        index, coordinate = divmod(index, extent)
        offset += coordinate * stride
    return ctypes.c_int64(offset + index * strides[0]).value


def choose_positions(period):
    """Gives bases and deltas on both sides of multiples of `period`."""
    bases = [0, 1, period - 1, period, 2**32 - 1, 2**32, rng.randrange(2**50)]
    bases += [(2**45 // period + 1) * period - back for back in (0, 1, DELTA_LIMIT - 1)]
    for base in bases:
        first = -base % period
        last = DELTA_LIMIT - 1 - (base + DELTA_LIMIT - 1) % period
        deltas = [0, first - 1, first, last - 1, last, DELTA_LIMIT - 1]
        for delta in [*deltas, rng.randrange(DELTA_LIMIT)]:
            if 0 <= delta < DELTA_LIMIT:
                yield base, delta


def check(name, extents, strides, arguments):
    function = library[name]
    function.restype = ctypes.c_int64
    size = math.prod(extents)
    for period in itertools.accumulate(extents[:0:-1], int.__mul__):
        for base, delta in choose_positions(period):
            actual = function(*map(ctypes.c_int64, [base, delta, *arguments]))
            expected = divide(base + delta, extents, strides)
            # Beyond the extents, it only has to return.
            assert actual == expected or base + delta >= size, (
                f"{base} + {delta} in {extents}, {strides}: {actual}, not {expected}"
            )


def check_dynamic(inner):
    size = math.prod(inner)
    if size > 2**58:
        return
    extents = [2**62 // size, *inner]
    strides = [rng.choice([0, 1, rng.randrange(-(2**40), 2**40)]) for _ in extents]
    strides[0] = rng.randrange(2, 2**20)
    check(f"rank{len(extents)}", extents, strides, extents + strides)


rng = random.Random(1)
functions = [write_function(f"rank{rank}", rank) for rank in (2, 3, 4)]
for number, (extents, strides) in enumerate(STATIC):
    functions.append(write_function(f"static{number}", len(extents), extents + strides))
library = native.build("".join(functions), sys.argv[2:], sys.argv[1])

for number, (extents, strides) in enumerate(STATIC):
    check(f"static{number}", extents, strides, [])
for divisor in DIVISORS:
    for inner in [[divisor], [divisor, 1], [divisor, 3], [7, divisor]]:
        check_dynamic(inner)
for _ in range(500):
    check_dynamic(rng.choices(DIVISORS, k=rng.choice([2, 3])))
# An empty extent leaves no index to be right about, but must not trap.
library.rank2(*map(ctypes.c_int64, [5, 5, 1, 0, 1, 1]))
