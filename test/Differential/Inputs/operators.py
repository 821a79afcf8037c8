"""Operators, each as MLIR and as NumPy.

Beside NumPy, float data holds small integers, so that every grouping gives the same
bits. An operator without a NumPy form is compared with the serial reference.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

STORAGE = {"i1": np.bool_, "bf16": np.uint16, "index": np.int64}
STORAGE |= {f"i{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)}
STORAGE |= {f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)}
STORAGE |= {"i24": np.int32, "complex<f32>": np.complex64}
STORAGE |= dict.fromkeys(["i128", "vector<4xf32>", "vector<8xi16>"], np.dtype("V16"))


def is_float(element):
    return "f" in element


def dlpack_code(element):
    return {"i1": 6, "bf16": 4}.get(element, 2 if is_float(element) else 0)


def to_storage(values, element):
    if element != "bf16":
        with np.errstate(over="ignore"):
            return np.asarray(values).astype(STORAGE[element])
    bits = np.asarray(values, np.float32).view(np.uint32)
    return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)


def to_working(values, element):
    """Floats compute in f64; integers wrap in their own type."""
    return np.asarray(values).astype(float if is_float(element) else STORAGE[element])


@dataclass
class Operator:
    fields: list[str]
    # Takes %l0... and %r0..., and defines %c0...
    mlir: str
    combine: Callable | None = None
    # Draws the values of one field.
    draw: Callable | None = None
    neutral: list | None = None
    # The last field is sweep.index, not an input.
    indexed: bool = False
    # For sweep-run's random data.
    range: str = ""


def between(low, high):
    return lambda rng, shape: rng.integers(low, high, shape)


def odd(rng, shape):
    """A product of odd integers never decays to zero."""
    return 2 * rng.integers(-50, 50, shape) + 1


def get_add(t):
    if t.startswith("complex"):
        return "complex.add"
    return "arith.addf" if is_float(t) else "arith.addi"


def add(t):
    return Operator(
        [t],
        f"%c0 = {get_add(t)} %l0, %r0 : {t}",
        lambda a, b: [a[0] + b[0]],
        between(-3, 4),
        [0],
    )


def maximum(t):
    name = "maximumf" if is_float(t) else "maxsi"
    return Operator(
        [t],
        f"%c0 = arith.{name} %l0, %r0 : {t}",
        lambda a, b: [np.maximum(a[0], b[0])],
        # Negative, so that a zero from an unset partial would win.
        lambda rng, shape: -rng.binomial(110, 0.5, shape) - 9,
        [-128],
    )


def parity():
    return Operator(
        ["i1"],
        "%c0 = arith.xori %l0, %r0 : i1",
        lambda a, b: [a[0] ^ b[0]],
        between(0, 2),
        [0],
    )


def affine(t):
    return Operator(
        [t, t],
        f"""%p = arith.muli %l0, %r1 : {t}
            %c0 = arith.addi %p, %r0 : {t}
            %c1 = arith.muli %l1, %r1 : {t}""",
        lambda a, b: [a[0] * b[1] + b[0], a[1] * b[1]],
        odd,
        [0, 1],
    )


def first_argmax(t):
    return Operator(
        [t, "index"],
        f"""%later = arith.cmpf ogt, %r0, %l0 : {t}
            %c0, %c1 = scf.if %later -> ({t}, index) {{
              scf.yield %r0, %r1 : {t}, index
            }} else {{
              scf.yield %l0, %l1 : {t}, index
            }}""",
        lambda a, b: [np.where(b[0] > a[0], y, x) for x, y in zip(a, b, strict=True)],
        maximum(t).draw,
        indexed=True,
    )


def padded():
    """First, sum and last, with padding between the fields."""
    return Operator(
        ["i8", "f64", "i16"],
        """%c0 = arith.ori %l0, %l0 : i8
           %c1 = arith.addf %l1, %r1 : f64
           %c2 = arith.ori %r2, %r2 : i16""",
        lambda a, b: [a[0], a[1] + b[1], b[2]],
        between(-100, 100),
    )


def trapping():
    """Fails on anything but real partials, which are positive."""
    return Operator(
        ["i32"],
        """%zero = arith.constant 0 : i32
           %least = arith.minsi %l0, %r0 : i32
           %real = arith.cmpi sgt, %least, %zero : i32
           cf.assert %real, "not a partial"
           %c0 = arith.addi %l0, %r0 : i32""",
        lambda a, b: [a[0] + b[0]],
        between(4, 9),
        range="4:9",
    )


def sums(*fields):
    """Of types that NumPy lacks, or that leave padding."""
    lines = (f"%c{n} = {get_add(t)} %l{n}, %r{n} : {t}" for n, t in enumerate(fields))
    return Operator(list(fields), "\n".join(lines))


def recurrence():
    return Operator(
        ["f32", "f32"],
        """%p = arith.mulf %l0, %r1 : f32
           %c0 = arith.addf %p, %r0 : f32
           %c1 = arith.mulf %l1, %r1 : f32""",
    )


OPERATORS = [
    *map(add, ["f32", "i8", "bf16", "f64", "i32", "f16", "i64"]),
    *map(maximum, ["f32", "i8", "bf16"]),
    *map(affine, ["i32", "i16", "i64"]),
    *map(first_argmax, ["f32", "f16"]),
    parity(),
    padded(),
    trapping(),
    sums("i128"),
    sums("i8", "vector<4xf32>"),
    sums("vector<8xi16>", "i24"),
    sums("complex<f32>"),
    sums("i16", "i128", "f32"),
    recurrence(),
]
