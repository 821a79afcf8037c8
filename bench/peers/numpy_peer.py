"""NumPy, with a pool of threads where a formula works on rows."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from .eager import EagerPeer
from .formulas.ops import Arrays, Ops
from .peer import Setting
from .problem import Array, from_numeric, to_numeric

# Of a part's first array: its temporaries stay in the cache.
PART_BYTES = 1 << 20


class ThreadedOps(Ops):
    """NumPy's loops release the interpreter's lock, so threads can share them."""

    splits_rows = True

    def __init__(self, threads: int) -> None:
        super().__init__(np)
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)

    def _share(self, work: Callable[[slice], Any], first: Array, start: int) -> None:
        size = self._count_rows(first)
        parts = [slice(i, i + size) for i in range(start, len(first), size)]

        def run(thread: int) -> None:
            for part in parts[thread :: self._threads]:
                work(part)

        if len(parts) > 1:
            list(self._pool.map(run, range(self._threads)))
        else:
            run(0)

    def _count_rows(self, x: Array) -> int:
        return max(1, PART_BYTES * len(x) // int(x.nbytes))

    def map_rows(self, function: Callable[..., Arrays], *arrays: Array) -> Arrays:
        # One row shows the results' types and shapes.
        samples = function(*(x[:1] for x in arrays))
        results = [np.empty((len(arrays[0]), *x.shape[1:]), x.dtype) for x in samples]

        def store(part: slice, values: Arrays) -> None:
            for result, value in zip(results, values, strict=True):
                result[part] = value

        store(slice(1), samples)
        self._share(
            lambda part: store(part, function(*(x[part] for x in arrays))), arrays[0], 1
        )
        return results

    def update_rows(self, function: Callable[..., Array], *arrays: Array) -> Array:
        self._share(lambda part: function(*(x[part] for x in arrays)), arrays[0], 0)
        return arrays[-1]


class NumPy(EagerPeer):
    def __init__(self, setting: Setting) -> None:
        self.version = np.__version__
        self.ops = ThreadedOps(setting.threads)

    def upload(self, array: Array) -> Array:
        return to_numeric(array)

    def download(self, array: Array) -> Array:
        return from_numeric(np.asarray(array))
