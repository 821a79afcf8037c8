"""Launches a case's PTX through libsweep_rt."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

from ..process import ToolError

ABI_VERSION = 1


class Kernel(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("host", c_void_p),
        ("group_size", c_uint32),
        ("num_buffers", c_uint32),
        ("num_words", c_uint32),
    )


class Module(ctypes.Structure):
    _fields_ = (
        ("abi_version", c_uint32),
        ("num_kernels", c_uint32),
        ("kernels", ctypes.POINTER(Kernel)),
        ("id", c_uint64),
        ("target", c_char_p),
        ("image", c_char_p),
        ("image_bytes", c_size_t),
    )


class Gpu:
    GROUP_SIZE = 256

    def __init__(self, tools: Path, device: str) -> None:
        self._runtime = ctypes.CDLL(str(tools.parent / "lib" / "libsweep_rt.so"))
        self._runtime.sweep_last_error.restype = c_char_p
        self._context = c_void_p()
        self._check(
            self._runtime.sweep_context_create(device.encode(), byref(self._context))
        )

    def _check(self, status: int) -> None:
        if status != 0:
            raise ToolError(self._runtime.sweep_last_error().decode())

    def _call(self, name: str, *arguments: object) -> None:
        self._check(self._runtime[name](self._context, *arguments))

    def upload(self, data: bytes) -> c_void_p:
        buffer, size = c_void_p(), c_size_t(len(data))
        self._call("sweep_buffer_alloc", size, byref(buffer))
        self._call("sweep_buffer_write", buffer, c_size_t(0), data, size)
        return buffer

    def download(self, buffer: c_void_p, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self._call("sweep_buffer_read", buffer, c_size_t(0), data, c_size_t(size))
        return data.raw

    def load(
        self, ptx: bytes, groups: int
    ) -> Callable[[c_void_p, c_void_p, int], float]:
        """Gives a function that launches Kernel.cpp's kernel, and times it."""
        kernel = ctypes.pointer(Kernel(b"run", None, self.GROUP_SIZE, 2, 1))
        module = Module(ABI_VERSION, 1, kernel, hash(ptx), b"cuda", ptx, len(ptx) + 1)
        self._call("sweep_module_load", byref(module))

        def launch(out: c_void_p, data: c_void_p, count: int) -> float:
            buffers = (c_void_p * 4)(out, None, data, None)
            microseconds = ctypes.c_double()
            self._call("sweep_timer_start")
            self._call(
                "sweep_launch",
                byref(module),
                0,
                groups,
                buffers,
                byref(c_uint64(count)),
            )
            self._call("sweep_timer_stop", byref(microseconds))
            return microseconds.value

        return launch
