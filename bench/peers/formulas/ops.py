"""The operations on which array libraries differ."""

from collections.abc import Callable, Sequence
from typing import Any

from ..problem import DTYPES, Array, get_numeric_dtype

Arrays = Sequence[Array]
# Takes the inputs and the outputs, and gives the results. Where a library cannot
# write into arrays, each output is None.
Formula = Callable[[Arrays, Arrays], Arrays]
Combine = Callable[[Arrays, Arrays], Arrays]
# Takes the previous result, the next elements, and where to write or None.
Step = Callable[[Array, Arrays, Array], Array]

# The most steps that a formula unrolls.
SHORT = 16


def find_block(length: int, most: int) -> int:
    """The largest divisor of `length` that is at most `most`."""
    return next(n for n in range(min(most, length), 0, -1) if length % n == 0)


class Ops:
    """As NumPy spells them. `name` is "add" or "maximum", and scans go along axis 1."""

    # Whether `map_rows` and `update_rows` do more than call their function.
    splits_rows = False
    # Whether a scan of f16 or bf16 may be both fast and accurate without a cast.
    scans_16_bits = False

    def __init__(self, xp: Any) -> None:
        self.xp = xp

    def cast(self, x: Array, dtype: Any) -> Array:
        return x.astype(dtype, copy=False)

    def constant(self, values: Array, element: str) -> Array:
        """A NumPy array on the device, as the type that MLIR calls `element`."""
        return self.xp.asarray(values.astype(get_numeric_dtype(DTYPES[element])))

    def allocate_like(self, x: Array) -> Array:
        """None if the library cannot write into arrays."""
        return self.xp.empty(x.shape, x.dtype)

    def count(self, length: int, like: Array) -> Array:
        return self.xp.arange(length, dtype=self.xp.int64)

    def get_accumulator(self, x: Array) -> Any:
        return self.xp.float32 if x.dtype.itemsize == 2 else x.dtype

    def sum(self, x: Array, axis: int | tuple[int, ...]) -> Array:
        """Widens 16-bit floats, and nothing else."""
        return self.xp.sum(x, axis, dtype=self.get_accumulator(x))

    def get_moments(self, x: Array, axes: tuple[int, ...]) -> Arrays:
        return self.xp.mean(x, axes), self.xp.var(x, axes)

    def apply(self, name: str, x: Array, y: Array, out: Array) -> Array:
        function = getattr(self.xp, name)
        return function(x, y) if out is None else function(x, y, out=out)

    def map_rows(self, function: Callable[..., Arrays], *arrays: Array) -> Arrays:
        """Applies a function whose results' rows depend only on the same rows."""
        return function(*arrays)

    def update_rows(self, function: Callable[..., Array], *arrays: Array) -> Array:
        """The same for one that writes the last array, unless that is None."""
        return function(*arrays)

    def scan(self, name: str, x: Array, out: Array) -> Array:
        accumulate = getattr(self.xp, name).accumulate
        return accumulate(x, axis=1, dtype=x.dtype, out=out)

    def find_running_argmax(self, x: Array, outputs: Arrays) -> Arrays:
        best = self.scan("maximum", x, outputs[0])
        at = self.count(x.shape[1], x).reshape(1, -1, 1)
        return best, self.scan("maximum", self.xp.where(x == best, at, 0), outputs[1])

    def scan_in_steps(self, step: Step, arrays: Arrays, out: Array) -> Array:
        """A loop whose first result is the last array's first slice."""
        if out is None:
            out = self.xp.empty_like(arrays[-1])
        slices = zip(*(self.xp.moveaxis(x, 1, 0) for x in (*arrays, out)), strict=True)
        *_, first, previous = next(slices)
        previous[...] = first
        for *elements, result in slices:
            previous = step(previous, elements, result)
        return out

    def unroll_steps(self, step: Step, arrays: Arrays) -> Array:
        """The same without writing into arrays."""
        results = [arrays[-1][:, 0]]
        for i in range(1, arrays[0].shape[1]):
            results.append(step(results[-1], [x[:, i] for x in arrays], None))
        return self.xp.stack(results, 1)

    def scan_in_pairs(
        self, combine: Combine, arrays: Arrays, outputs: Arrays
    ) -> Arrays:
        """Scans the sums of pairs, which gives every other result."""
        outputs = [
            self.xp.empty_like(x) if out is None else out
            for x, out in zip(arrays, outputs, strict=True)
        ]

        def take(source: Arrays, *bounds: int | None) -> Arrays:
            return [x[:, slice(*bounds)] for x in source]

        def store(targets: Arrays, values: Arrays) -> None:
            for target, value in zip(targets, values, strict=True):
                target[...] = value

        store(take(outputs, 1), take(arrays, 1))
        if arrays[0].shape[1] > 1:
            pairs = combine(take(arrays, 0, -1, 2), take(arrays, 1, None, 2))
            self.scan_in_pairs(combine, pairs, take(outputs, 1, None, 2))
            rest = combine(take(outputs, 1, -1, 2), take(arrays, 2, None, 2))
            store(take(outputs, 2, None, 2), rest)
        return outputs
