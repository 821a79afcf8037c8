"""Prints what each function leaves after a partial's value, where 0xff stood."""

import ctypes
import sys

library = ctypes.CDLL(sys.argv[1])
for name in ["store_partial", "store_marked", "store_base", "tag_after_store"]:
    partial = ctypes.create_string_buffer(b"\xff" * 16, 16)
    library[name](partial, ctypes.c_double(1), ctypes.c_long(0))
    print(name, partial.raw[8:].hex())
