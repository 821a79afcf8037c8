"""Calls the library that the `cub` package builds, on CuPy's buffers."""

import ctypes
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import cupy

from .cub.library import UNSUITED, VERSION, find_variants, get_strides
from .cupy_peer import CuPy
from .peer import Call, Prepare, Setting
from .problem import Array, Problem, take_views
from .raw import RawArrays


def _pack(words: Sequence[int]) -> Any:
    return (ctypes.c_int64 * len(words))(*words)


def _check(status: int) -> None:
    if status:
        raise RuntimeError(f"CUB gave CUDA error {status}")


class Cub(CuPy):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._library = ctypes.CDLL(str(setting.libraries.cub.resolve()))
        self.version = f"of CCCL {VERSION}"

    def download(self, array: Array) -> Array:
        buffer, dtype = array
        return cupy.asnumpy(buffer).view(dtype)

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        row, arrays = problem.row, RawArrays(problem, cupy.asarray)
        # Packed once, so that a call costs the host little.
        operands = [
            (
                _pack([x.data.ptr for x in take_views(row, inputs)]),
                _pack([x.data.ptr for x in outputs]),
                _pack(row.shapes[0]),
                _pack(get_strides(row)),
            )
            for inputs, outputs in zip(arrays.inputs, arrays.outputs, strict=True)
        ]
        stream = ctypes.c_void_p(cupy.cuda.get_current_stream().ptr)

        def prepare(function: Any, status: int, size: ctypes.c_size_t) -> Call:
            _check(status)
            arrays.spoil_outputs()
            # A null address would ask for the size again.
            temp = cupy.empty(max(size.value, 1), cupy.uint8)

            def call(copy: int) -> Sequence[Array]:
                address = ctypes.c_void_p(temp.data.ptr)
                _check(function(*operands[copy], address, ctypes.byref(size), stream))
                return arrays.results[copy]

            return call

        for number, variant in enumerate(find_variants(self._library, row.key)):
            size = ctypes.c_size_t()
            status = variant.function(*operands[0], None, ctypes.byref(size), stream)
            if status != UNSUITED:
                yield (
                    f"variant {number}",
                    partial(prepare, variant.function, status, size),
                )
