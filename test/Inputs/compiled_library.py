"""Calls a compiled library through its C ABI, where sweep-run is not enough."""

import ctypes
import math
from ctypes import byref, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_void_p

import numpy as np

DLPACK_CODES = {"i": 0, "f": 2, "b": 6}


class DLDevice(ctypes.Structure):
    _fields_ = (("type", c_int32), ("id", c_int32))


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", DLDevice),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", c_void_p),
        ("byte_offset", c_int64),
    )


class Library:
    """A compiled library and a context on one device."""

    def __init__(self, path, device, stream=None):
        self.symbols = ctypes.CDLL(path)
        self.symbols.sweep_last_error.restype = ctypes.c_char_p
        self.symbols.sweep_context_device.restype = DLDevice
        self.context = c_void_p()
        name, context = device.encode(), byref(self.context)
        if stream:
            self.check(self.symbols.sweep_context_wrap(name, stream, context))
        else:
            self.check(self.symbols.sweep_context_create(name, context))

    def check(self, status):
        if status != 0:
            raise RuntimeError(self.symbols.sweep_last_error().decode())

    def invoke(self, function, *arguments):
        self.check(self.symbols[function](self.context, *arguments))

    def call(self, entry, *tensors):
        self.invoke(entry, *(byref(tensor.descriptor) for tensor in tensors))
        self.invoke("sweep_context_check")


class Tensor:
    """A row-major array on the device, read and written by flat position."""

    PIECE = 1 << 24

    def __init__(self, library, shape, dtype):
        self.library, self.dtype, self.size = library, np.dtype(dtype), math.prod(shape)
        self.buffer = c_void_p()
        size = c_size_t(self.size * self.dtype.itemsize)
        library.invoke("sweep_buffer_alloc", size, byref(self.buffer))
        self.descriptor = DLTensor(
            data=self.buffer,
            device=library.symbols.sweep_context_device(library.context),
            ndim=len(shape),
            code=DLPACK_CODES[self.dtype.kind],
            bits=8 * self.dtype.itemsize,
            lanes=1,
            shape=(c_int64 * len(shape))(*shape),
        )

    def copy(self, function, start, values):
        offset, size = c_size_t(start * self.dtype.itemsize), c_size_t(values.nbytes)
        address = c_void_p(values.ctypes.data)
        self.library.invoke(function, self.buffer, offset, address, size)

    def write(self, values, start=0):
        self.copy("sweep_buffer_write", start, np.ascontiguousarray(values, self.dtype))

    def fill(self, value):
        piece = np.full(min(self.size, self.PIECE), value, self.dtype)
        for start in range(0, self.size, self.PIECE):
            self.write(piece[: self.size - start], start)

    def read(self, start=0, count=None):
        values = np.empty(self.size if count is None else count, self.dtype)
        self.copy("sweep_buffer_read", start, values)
        return values

    def describe_runs(self):
        """Gives the first few runs of equal values, as in "0 x 3, 1 x 1"."""
        runs = []
        for start in range(0, self.size, self.PIECE):
            piece = self.read(start, min(self.PIECE, self.size - start))
            edges = np.flatnonzero(piece[1:] != piece[:-1])[:8] + 1
            for run in np.split(piece, edges):
                if not runs or runs[-1][0] != run[0]:
                    runs.append([run[0], 0])
                runs[-1][1] += run.size
        return ", ".join(f"{value} x {count}" for value, count in runs[:8])
