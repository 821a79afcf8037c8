"""Rows drawn from a seed, and the text that describes one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, log, prod
from random import Random

from . import operators
from .rows import Row, Shape, count_bytes, format_shape
from .workload import Operator, Workload

LEAST_BYTES, MOST_BYTES = 64 * 10**6, 160 * 10**6
MAX_RANK = 4
# Compiling takes about as long as measuring, so each library serves several shapes.
SHAPES_PER_WORKLOAD = 3

FLOATS = ("f16", "bf16", "f32", "f64")
INTEGERS = ("i8", "i16", "i32", "i64")
SIMPLE = [f"{name}_{type_}" for name in ("sum", "max") for type_ in FLOATS + INTEGERS]
TUPLES = ["argmax", "welford", "affine", "recurrence"]


def _make_operator(name: str, dims: tuple[int, ...], scan: bool) -> Operator:
    if name in SIMPLE:
        family, element = name.split("_")
        ops = {"sum": ("addf", "addi"), "max": ("maximumf", "maxsi")}[family]
        return operators.fieldwise(ops[element in INTEGERS], element)
    if name == "argmax":
        return operators.extremum_at(name, "ogt", dims[0], keeps_value=scan)
    return {
        "welford": operators.WELFORD,
        "affine": operators.AFFINE,
        "recurrence": operators.RECURRENCE,
    }[name]


@dataclass(frozen=True)
class Fold:
    operator: str
    scan: bool
    dims: tuple[int, ...]

    def over(self, shape: Shape) -> Row:
        kind = "scan" if self.scan else "reduce"
        dims = ",".join(map(str, self.dims))
        operator = _make_operator(self.operator, self.dims, self.scan)
        return Row(
            f"{self.operator} {kind} along {dims}",
            Workload(operator, len(shape), self.dims, self.scan),
            (shape,) * len(operator.inputs),
            key=f"{self.operator}:{kind}:{dims}:{format_shape(shape)}",
        )


def parse_case(text: str) -> Row:
    """The inverse of a random row's key, such as "sum_f32:reduce:0,2:9x5x300"."""
    match = re.fullmatch(r"(\w+):(scan|reduce):(\d+(?:,\d+)*):(\d+(?:x\d+)*)", text)
    if not match:
        raise ValueError(f"'{text}' is not OPERATOR:scan|reduce:DIMS:SHAPE")
    name, kind = match[1], match[2]
    dims, shape = (
        tuple(map(int, match[3].split(","))),
        (*map(int, match[4].split("x")),),
    )
    if name not in SIMPLE + TUPLES:
        raise ValueError(f"'{name}' is none of {', '.join(SIMPLE + TUPLES)}")
    if list(dims) != sorted(set(dims)) or dims[-1] >= len(shape):
        raise ValueError(f"the dims must rise, and stay below {len(shape)}")
    if len(dims) > 1 and (kind == "scan" or name == "argmax"):
        raise ValueError("a scan or an argmax takes one dim")
    if 0 in shape:
        raise ValueError("an extent is zero")
    return Fold(name, kind == "scan", dims).over(shape)


def _draw_fold(random: Random, rank: int) -> Fold:
    name = random.choice(TUPLES if random.random() < 0.3 else SIMPLE)
    scan = name == "recurrence" or (name != "welford" and random.random() < 0.5)
    count = 1 if scan or name == "argmax" else random.randint(1, rank)
    return Fold(name, scan, tuple(sorted(random.sample(range(rank), count))))


def _draw_shape(random: Random, rank: int, element_bytes: int) -> Shape:
    """Each extent is log-uniform in the room that the others have left."""
    while True:
        size = random.uniform(LEAST_BYTES, MOST_BYTES) / element_bytes
        extents: list[int] = []
        for _ in range(rank - 1):
            extent = round(exp(random.uniform(0, log(size / prod(extents)))))
            # Powers of two are common in practice, and hard on caches.
            if random.random() < 0.25:
                extent = 1 << (extent.bit_length() - 1)
            extents.append(extent)
            size = max(size, prod(extents))
        extents.append(round(size / prod(extents)))
        random.shuffle(extents)
        if LEAST_BYTES < prod(extents) * element_bytes <= MOST_BYTES:
            return tuple(extents)


def draw_rows(seed: int) -> Iterator[Row]:
    """Without end."""
    random = Random(seed)
    while True:
        rank = random.choices(range(1, MAX_RANK + 1), weights=(1, 3, 3, 3))[0]
        fold = _draw_fold(random, rank)
        inputs = _make_operator(fold.operator, fold.dims, fold.scan).inputs
        for _ in range(SHAPES_PER_WORKLOAD if rank > 1 else 1):
            yield fold.over(_draw_shape(random, rank, sum(map(count_bytes, inputs))))
