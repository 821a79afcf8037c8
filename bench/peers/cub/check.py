"""Runs the CUB peers on host loops, and compares them with Sweep's results.

It checks their indexing and operators, but not CUB's kernels.
"""

import ctypes
import random
import struct
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path

from ...libraries import SOURCE_ROOT
from ...process import exit_with, run
from ...rows import TABLE_B, TABLE_C, Row, Shape
from .library import Variant, build_serial, find_variants, get_strides

CODES = {"i8": "b", "i32": "i", "i64": "q", "f16": "e", "f32": "f", "f64": "d"}
# Stand-ins for long dimensions. They leave several strips and passes.
EXTENTS = [(96,), (20, 528), (300, 24), (9, 11, 64), (3, 5, 4, 6)]


def _encode(values: Sequence[float], element: str) -> bytes:
    if element == "bf16":
        return b"".join(struct.pack("f", value)[2:] for value in values)
    return struct.pack(f"{len(values)}{CODES[element]}", *values)


def _decode(data: bytes, element: str) -> list[float]:
    if element == "bf16":
        data = b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2))
    return [value for (value,) in struct.iter_unpack(CODES.get(element, "f"), data)]


def _draw(element: str, generator: random.Random) -> float:
    """Floats are exact in each type, often tie, and have products near 1."""
    if element[0] == "i":
        return generator.randrange(-128, 128)
    return generator.choice((-1, 1)) * generator.randrange(12, 21) / 16


def _format_literal(values: Sequence[float], shape: Shape) -> str:
    if not shape:
        return str(values[0])
    step = prod(shape[1:])
    parts = (values[at : at + step] for at in range(0, len(values), step))
    return f"[{','.join(_format_literal(part, shape[1:]) for part in parts)}]"


def _shrink(row: Row) -> Iterator[Row]:
    """Keeps tiny extents, which some variants are written for."""
    for extents in EXTENTS:
        if len(extents) != row.workload.rank:
            continue
        shapes = tuple(
            tuple(
                own if own <= 8 else new
                for own, new in zip(shape, extents, strict=True)
            )
            for shape in row.shapes
        )
        yield replace(row, shapes=shapes)


def _run_sweep(tools: Path, row: Row, inputs: list[list[float]]) -> list[bytes]:
    workload = replace(row.workload, strided=False)
    size = prod(row.output_shape)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "workload.mlir")
        source.write_text(workload.to_mlir())
        outputs = {
            Path(folder, f"{position}.npy"): len(_encode([0] * size, element))
            for position, element in enumerate(workload.operator.outputs)
        }
        options = [f"--output={path}" for path in outputs]
        options += [
            f"--input={_format_literal(values, shape)}"
            for values, shape in zip(inputs, row.shapes, strict=True)
        ]
        run([tools / "sweep-run", source, "--device=host", "--check", *options])
        return [path.read_bytes()[-length:] for path, length in outputs.items()]


def _spread(row: Row, values: Sequence[float]) -> list[float]:
    """Lays the first input out at its strides."""
    strides = get_strides(row)
    spread: list[float] = [99] * (row.shapes[0][0] * strides[0])
    for index, value in zip(product(*map(range, row.shapes[0])), values, strict=True):
        spread[sum(map(int.__mul__, index, strides))] = value
    return spread


def _run_peer(
    variant: Variant, row: Row, inputs: list[list[float]], sizes: Sequence[int]
) -> list[bytes] | None:
    buffers = []

    def place(data: bytes) -> int:
        buffers.append(ctypes.create_string_buffer(data, len(data) + 16))
        return ctypes.addressof(buffers[-1])

    arrays = [_spread(row, inputs[0]), *inputs[1:]]
    sources = list(map(place, map(_encode, arrays, row.workload.operator.inputs)))
    outputs = [place(b"\x7f" * size) for size in sizes]
    if not variant.call(row, sources, outputs, lambda size: place(bytes(size))):
        return None
    return list(map(ctypes.string_at, outputs, sizes))


def _agree(found: bytes, expected: bytes, element: str) -> bool:
    if element != "f32":
        return found == expected
    wanted = _decode(expected, element)
    bound = 1e-4 * max(map(abs, wanted))
    pairs = zip(_decode(found, element), wanted, strict=True)
    return all(abs(own - other) <= bound for own, other in pairs)


def main() -> bool:
    parser = ArgumentParser(
        prog="python3 -m bench.peers.cub.check", description=__doc__
    )
    parser.add_argument("--tools", type=Path, default=SOURCE_ROOT / "build" / "bin")
    tools = parser.parse_args().tools

    library = ctypes.CDLL(str(build_serial()))
    generator = random.Random(0)
    verdicts: dict[str, list[bool]] = {}
    for row in dict.fromkeys(row for big in TABLE_B + TABLE_C for row in _shrink(big)):
        operator = row.workload.operator
        inputs = [
            [_draw(element, generator) for _ in range(prod(shape))]
            for element, shape in zip(operator.inputs, row.shapes, strict=True)
        ]
        expected = _run_sweep(tools, row, inputs)
        for variant in find_variants(library, row.key):
            own = verdicts.setdefault(variant.name, [])
            if found := _run_peer(variant, row, inputs, list(map(len, expected))):
                own.append(all(map(_agree, found, expected, operator.outputs)))
    for name, own in verdicts.items():
        print(f"{name}: right on {sum(own)} of {len(own)} shapes")
    return all(own and all(own) for own in verdicts.values())


if __name__ == "__main__":
    exit_with(main)
