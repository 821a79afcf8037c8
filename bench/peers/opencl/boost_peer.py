"""Boost.Compute, on PyOpenCL's queue and buffers."""

import ctypes
from collections.abc import Iterator, Sequence
from math import prod
from pathlib import Path

from ..cache import build
from ..peer import Call, Prepare, Setting
from ..problem import Array, Problem
from .base import OpenCLPeer

SOURCE = Path(__file__).with_name("BoostCompute.cpp")
COMPILER = ("c++", "-O1", "-shared", "-fPIC", "-Wl,--no-as-needed", "-lOpenCL")
# Its algorithms take one contiguous range, and compile a kernel for each offset.
MOST_ROWS = 8


class BoostCompute(OpenCLPeer):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        headers = Path("/usr/include/boost/version.hpp").read_text()
        library = build(COMPILER, SOURCE.read_text(), ".cpp", headers)
        self._library = ctypes.CDLL(str(library))
        self._library.get_version.restype = ctypes.c_char_p
        self.version = self._library.get_version().decode().replace("_", ".")

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        workload, (*outer, length) = problem.row.workload, problem.row.shapes[0]
        kind = "scan" if workload.scan else "reduce"
        name = f"{kind}_{workload.operator.family}_{workload.operator.inputs[0]}"
        function = getattr(self._library, name, None)
        along_rows = workload.dims == (len(outer),) and not workload.flags
        if not function or not along_rows or prod(outer) > MOST_ROWS:
            return
        function.restype = ctypes.c_char_p
        arrays = self.place(problem)
        arguments = [
            (ctypes.c_int64 * 5)(
                self.queue.int_ptr,
                x.data.int_ptr,
                out.data.int_ptr,
                prod(outer),
                length,
            )
            for (x,), (out,) in zip(arrays.inputs, arrays.outputs, strict=True)
        ]

        def call(copy: int) -> Sequence[Array]:
            if error := function(arguments[copy]):
                raise RuntimeError(error.decode())
            return arrays.results[copy]

        def prepare() -> Call:
            arrays.spoil_outputs()
            return call

        yield "row by row" if outer else "direct", prepare
