"""Calls a compiled library through its C ABI, on NumPy views."""

import ctypes as c
from contextlib import contextmanager, nullcontext

import numpy as np

CONTROL_BYTES = 16384


class Device(c.Structure):
    _fields_ = [("type", c.c_int32), ("id", c.c_int32)]


class DataType(c.Structure):
    _fields_ = [("code", c.c_uint8), ("bits", c.c_uint8), ("lanes", c.c_uint16)]


class Tensor(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("device", Device),
        ("ndim", c.c_int32),
        ("dtype", DataType),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    ]


class Context:
    def __init__(self, library_dir, device):
        self.runtime = c.CDLL(f"{library_dir}/libsweep_rt.so")
        self.runtime.sweep_last_error.restype = c.c_char_p
        self.runtime.sweep_context_device.restype = Device
        self.handle = c.c_void_p()
        self.check(
            self.runtime.sweep_context_create(device.encode(), c.byref(self.handle))
        )
        self.device = self.runtime.sweep_context_device(self.handle)

    def check(self, status):
        if status:
            raise RuntimeError(self.runtime.sweep_last_error().decode())

    def copy(self, function, buffer, array):
        address, size = c.c_void_p(array.ctypes.data), c.c_size_t(array.nbytes)
        self.check(function(self.handle, buffer, c.c_size_t(0), address, size))

    def allocate(self, size):
        buffer = c.c_void_p()
        self.check(
            self.runtime.sweep_buffer_alloc(
                self.handle, c.c_size_t(size), c.byref(buffer)
            )
        )
        return buffer

    @contextmanager
    def lend_workspace(self, query, tensors, garbage):
        """It is no larger than the call needs, and must leave its counters zero."""
        size = c.c_size_t()
        self.check(query(self.handle, *tensors, c.byref(size)))
        size.value = max(size.value, CONTROL_BYTES)
        buffer = self.allocate(size.value)
        if garbage:
            self.copy(
                self.runtime.sweep_buffer_write,
                buffer,
                np.full(size.value, 0xFF, np.uint8),
            )
        self.check(self.runtime.sweep_workspace_init(self.handle, buffer, size))
        yield
        control = np.empty(CONTROL_BYTES, np.uint8)
        self.copy(self.runtime.sweep_buffer_read, buffer, control)
        self.runtime.sweep_buffer_free(self.handle, buffer)
        if control.any():
            raise RuntimeError("a control word is not zero after the call")

    def call(self, library, operands, workspace="own"):
        """Calls `f`. Each operand is (allocation, view of it, DLPack type code).

        Whole allocations go to the device and come back, so a stray write shows.
        The workspace is the context's "own", or a new one, "unwritten" or of "garbage".
        """
        bases = {id(base): base for base, _, _ in operands}
        allocations = {key: (b, self.allocate(b.nbytes)) for key, b in bases.items()}
        for base, buffer in allocations.values():
            self.copy(self.runtime.sweep_buffer_write, buffer, base)

        tensors = []
        for base, view, code in operands:
            words = c.c_int64 * view.ndim
            tensor = Tensor(
                allocations[id(base)][1],
                self.device,
                view.ndim,
                DataType(code, 8 * view.itemsize, 1),
                words(*view.shape),
                words(*(np.array(view.strides, np.int64) // view.itemsize)),
                view.ctypes.data - base.ctypes.data if view.size else 0,
            )
            tensors.append(c.byref(tensor))
        lent = self.lend_workspace(library.f_query, tensors, workspace == "garbage")
        with nullcontext() if workspace == "own" else lent:
            self.check(library.f(self.handle, *tensors))
            self.check(self.runtime.sweep_context_check(self.handle))

        for base, buffer in allocations.values():
            self.copy(self.runtime.sweep_buffer_read, buffer, base)
            self.runtime.sweep_buffer_free(self.handle, buffer)
