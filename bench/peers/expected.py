"""Judges a peer's results by those of the serial reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..process import map_in_parallel
from .problem import DTYPES, Array, split

# Four roundings, which allow for a composition that stores its partial results.
NARROW_TOLERANCES = {DTYPES["bf16"]: 4 * 2**-8, DTYPES["f16"]: 4 * 2**-11}


def _widen(array: Array) -> Array:
    if array.dtype == DTYPES["bf16"]:
        return (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float32) if array.dtype == DTYPES["f16"] else array


@dataclass(frozen=True)
class Expected:
    """One output. Integers must be equal."""

    values: Array
    # A share of the largest magnitude.
    tolerance: float

    @cached_property
    def _bound(self) -> float:
        tolerance = NARROW_TOLERANCES.get(self.values.dtype, self.tolerance)
        if not tolerance or self.values.dtype.kind == "i":
            return 0
        flat = self.values.reshape(-1)
        largest = max(np.abs(_widen(flat[part])).max() for part in split(flat.size))
        return tolerance * float(largest)

    def find_fault(self, actual: Array) -> str:
        """Empty if `actual` is right."""
        expected, bound = self.values, self._bound
        if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
            return f"gives {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
        actual, expected = actual.reshape(-1), expected.reshape(-1)
        bits = f"u{expected.itemsize}"

        def compare(part: slice) -> str:
            if np.array_equal(actual[part].view(bits), expected[part].view(bits)):
                return ""
            got, wanted = _widen(actual[part]), _widen(expected[part])
            with np.errstate(all="ignore"):
                right = np.abs(got - wanted) <= bound if bound else got == wanted
            if right.all():
                return ""
            at = right.argmin()
            return f"gives {got[at]:.8g} for {wanted[at]:.8g} at {part.start + at}"

        return next(filter(None, map_in_parallel(compare, split(expected.size))), "")


def find_fault(expected: Sequence[Expected], actual: Sequence[Array]) -> str:
    pairs = zip(expected, actual, strict=True)
    return next(filter(None, (one.find_fault(array) for one, array in pairs)), "")
