"""Passes NumPy or PyTorch arrays to a compiled library by DLPack, with no copy.

sweep-compile row_cumsum.mlir -o row_cumsum.so
python3 row_cumsum.py row_cumsum.so [--torch]
"""

import argparse
import ctypes
import importlib
import os
from typing import Protocol

capsule_pointer = ctypes.pythonapi.PyCapsule_GetPointer
capsule_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
capsule_pointer.restype = ctypes.c_void_p


class Array(Protocol):
    def __dlpack__(self) -> object: ...


class Library:
    """A compiled library, with a context on the host."""

    def __init__(self, path: str) -> None:
        # The runtime's functions are found through the library, which links it.
        self.library = ctypes.CDLL(os.path.abspath(path))
        self.library.sweep_last_error.restype = ctypes.c_char_p
        self.context = ctypes.c_void_p()
        self.check(
            self.library.sweep_context_create(b"host", ctypes.byref(self.context))
        )

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.sweep_last_error().decode())

    def call(self, name: str, *arrays: Array) -> None:
        # A capsule holds a DLManagedTensor, which starts with a DLTensor. That
        # is valid for as long as the capsule lives.
        capsules = [array.__dlpack__() for array in arrays]
        tensors = [ctypes.c_void_p(capsule_pointer(c, b"dltensor")) for c in capsules]
        self.check(self.library[name](self.context, *tensors))

    def close(self) -> None:
        self.library.sweep_context_destroy(self.context)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("library", help="compiled from row_cumsum.mlir")
    parser.add_argument("--torch", action="store_true", help="use PyTorch's arrays")
    options = parser.parse_args()
    xp = importlib.import_module("torch" if options.torch else "numpy")
    library = Library(options.library)

    x = xp.arange(1, 7, dtype=xp.float32).reshape(2, 3)
    sums = xp.empty_like(x)
    library.call("row_cumsum", x, sums)
    print("rows:", sums.tolist())

    # A transposed view shares x's memory, so this sums x's columns in place.
    library.call("row_cumsum", x.T, x.T)
    print("columns, in place:", x.tolist())
    library.close()


if __name__ == "__main__":
    main()
