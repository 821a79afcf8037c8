"""A row's data, chosen to suit its operator."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..process import map_in_parallel
from ..rows import Row, Shape

# Of any library.
Array = Any
# Gives the inputs' elements at the positions in a range.
Draw = Callable[[np.random.Generator, range], Sequence[Array]]

# NumPy has no bf16, so its elements are two opaque bytes, as in sweep-run's files.
DTYPES = {
    "bf16": np.dtype("V2"),
    **{f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
    **{f"i{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
}
CHUNK = 1 << 18
# As sweep-bench has it.
ROTATED_BYTES = 256 << 20


def allocate(shape: Shape, dtype: Any) -> Array:
    """Aligned to a cache line, without which JAX would copy it."""
    size = prod(shape) * dtype.itemsize
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


def get_numeric_dtype(dtype: Any) -> Any:
    """One of DTYPES, as a type that NumPy can compute with."""
    if dtype != DTYPES["bf16"]:
        return dtype
    import ml_dtypes

    return np.dtype(ml_dtypes.bfloat16)


def to_numeric(array: Array) -> Array:
    return array.view(get_numeric_dtype(array.dtype))


def from_numeric(array: Array) -> Array:
    return array.view(DTYPES["bf16"]) if array.dtype.name == "bfloat16" else array


def split(size: int) -> list[slice]:
    """Pieces whose temporaries stay in the cache."""
    return [slice(start, min(start + CHUNK, size)) for start in range(0, size, CHUNK)]


def _draw_addends(element: str) -> Draw:
    """Small multiples of one unit, whose sums are exact in f32 in any order."""
    values = np.arange(-128, 128) | 1
    if element == "bf16":
        values = (values / 1024).astype(np.float32).view(np.uint16)[1::2]
        values = values.view(DTYPES[element])
    else:
        values = (values if element[0] == "i" else values / 1024).astype(
            DTYPES[element]
        )
    return lambda random, at: [values.take(random.integers(0, 256, len(at), np.uint8))]


def _draw_distinct(random: np.random.Generator, at: range) -> Sequence[Array]:
    """Extremes do not tie, for libraries differ on which position then wins."""
    return [random.standard_normal(len(at), np.float32) + 1]


def _draw_rising(size: int) -> Draw:
    """Uniform bytes would reach their maximum at once."""
    return lambda random, at: [
        random.integers(-128, -64, len(at), np.int8).astype(np.int16)
        + 192 * at.start // size
    ]


def _draw_gains(length: int) -> Draw:
    """Over `length` steps the gains multiply to e^-20, far above any denormal."""
    spread = min(40 / length, 0.5)
    return lambda random, at: [
        1 - spread * random.random(len(at), np.float32),
        random.random(len(at), np.float32) - 0.5,
    ]


def _draw_isometries(random: np.random.Generator, at: range) -> Sequence[Array]:
    """Rotations and reflections, which keep their norm and do not commute."""
    angle = random.random(len(at), np.float32) * (2 * np.pi)
    sign = random.integers(0, 2, len(at), np.int8) * 2 - 1
    cos, sin = np.cos(angle), np.sin(angle)
    return [cos, -sin, sign * sin, sign * cos]


def _choose_data(row: Row) -> tuple[Draw, float]:
    """Also gives how far results may be off, as a share of the largest."""
    operator, shape = row.workload.operator, row.shapes[0]
    match operator.family:
        case "add":
            return _draw_addends(operator.inputs[0]), 0
        case "max":
            return _draw_rising(prod(shape)), 0
        case "argmax" | "argmin" | "running_argmax":
            return _draw_distinct, 0
        case "recurrence":
            return _draw_gains(shape[row.workload.dims[0]]), 2e-3
        case "matrix_product":
            return _draw_isometries, 5e-2
        case "welford" | "weighted":
            return _draw_distinct, 1e-4
    raise ValueError(f"no data suits '{operator.name}'")


def _generate(draw: Draw, arrays: Sequence[Array], seed: int) -> None:
    def fill(part: slice) -> None:
        random = np.random.default_rng([seed, part.start])
        drawn = draw(random, range(part.start, part.stop))
        for array, values in zip(arrays, drawn, strict=True):
            array.reshape(-1)[part] = values

    map_in_parallel(fill, split(arrays[0].size))


@dataclass(frozen=True)
class Problem:
    row: Row
    # The inputs. For a view, the flat array that it looks into.
    storage: Sequence[Array]
    tolerance: float
    # How many sets of arrays a peer must rotate over.
    copies: int

    @staticmethod
    def generate(row: Row, *, rotates: bool) -> "Problem":
        shapes = list(row.shapes)
        if row.view:
            offset, pitch = row.get_view_layout()
            shapes[0] = (offset + shapes[0][0] * pitch,)
        storage = [
            allocate(shape, DTYPES[element])
            for shape, element in zip(shapes, row.workload.operator.inputs, strict=True)
        ]
        draw, tolerance = _choose_data(row)
        if len(set(shapes)) == 1:
            _generate(draw, storage, 0)
        else:
            for seed, array in enumerate(storage):
                _generate(draw, [array], seed)
        copies = -(-ROTATED_BYTES // (row.input_bytes + row.output_bytes))
        return Problem(row, storage, tolerance, copies if rotates else 1)

    def rotate(self) -> Iterator[Sequence[Array]]:
        """Each copy of the storage."""
        yield self.storage
        for _ in range(1, self.copies):
            copies = [allocate(array.shape, array.dtype) for array in self.storage]
            for copy, array in zip(copies, self.storage, strict=True):
                copy[...] = array
            yield copies

    def allocate_outputs(self) -> list[Array]:
        return [
            allocate(self.row.output_shape, DTYPES[element])
            for element in self.row.workload.operator.outputs
        ]


def take_views(row: Row, storage: Sequence[Array]) -> Sequence[Array]:
    """The inputs, from any library's copy of a problem's storage."""
    if not row.view:
        return storage
    offset, pitch = row.get_view_layout()
    rows, columns = row.shapes[0]
    return [storage[0][offset:].reshape(rows, pitch)[:, :columns], *storage[1:]]
