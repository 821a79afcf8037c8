"""CuPy, which runs NumPy's formulas on CUDA."""

from collections.abc import Callable, Sequence

import cupy

from .eager import EagerPeer
from .formulas.ops import Ops
from .peer import Setting
from .problem import Array, from_numeric, to_numeric


class CuPyOps(Ops):
    def scan(self, name: str, x: Array, out: Array) -> Array:
        if name == "add":
            # Only a flat scan goes to CUB.
            if x.shape[1] == x.size:
                flat = None if out is None else out.reshape(-1)
                return cupy.cumsum(x, dtype=x.dtype, out=flat).reshape(x.shape)
            return cupy.cumsum(x, axis=1, dtype=x.dtype, out=out)
        # CuPy accumulates only sums and products.
        (result,) = self.scan_in_pairs(
            lambda left, right: [cupy.maximum(left[0], right[0])], [x], [out]
        )
        return result


class CuPy(EagerPeer):
    compiles_on_first_call = True

    def __init__(self, setting: Setting) -> None:
        self.version = cupy.__version__
        cupy.cuda.Device(setting.device.index).use()
        self.ops = CuPyOps(cupy)

    def upload(self, array: Array) -> Array:
        return cupy.asarray(to_numeric(array))

    def download(self, array: Array) -> Array:
        return from_numeric(cupy.asnumpy(array))

    def time(self, work: Callable[[], Sequence[Array]]) -> float:
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, stop)) / 1e3

    def release(self) -> None:
        cupy.get_default_memory_pool().free_all_blocks()
