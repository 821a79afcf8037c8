"""Shows which bytes the store of a partial writes (#) and which it leaves (.)."""

# RUN: %python %s %t.wide --sweep-widen-flags | FileCheck %s --check-prefix=WIDE
# WIDE:      i8: 2 bytes ##{{$}}
# WIDE-NEXT: f32: 8 bytes {{#+$}}
# WIDE-NEXT: f64: 16 bytes {{#+$}}
# WIDE-NEXT: i24: 8 bytes {{#+$}}
# WIDE-NEXT: i128: 32 bytes {{#+$}}
# WIDE-NEXT: vector<4xf32>: 32 bytes {{#+$}}
# WIDE-NEXT: complex<f64>: 24 bytes {{#+$}}
# WIDE-NEXT: i1, f64: 24 bytes {{#+$}}
# WIDE-NEXT: f64, i8: 16 bytes {{#+$}}
# WIDE-NEXT: i16, i128, f32: 48 bytes {{#+$}}

# Without the pass, the sizes are the same.
# RUN: %python %s %t.narrow | FileCheck %s --check-prefix=NARROW
# NARROW:      i8: 2 bytes ##{{$}}
# NARROW-NEXT: f32: 8 bytes #####...{{$}}
# NARROW-NEXT: f64: 16 bytes #########.......{{$}}
# NARROW-NEXT: i24: 8 bytes #####...{{$}}
# NARROW-NEXT: i128: 32 bytes #################...............{{$}}
# NARROW-NEXT: vector<4xf32>: 32 bytes #################...............{{$}}
# NARROW-NEXT: complex<f64>: 24 bytes #################.......{{$}}
# NARROW-NEXT: i1, f64: 24 bytes #.......#########.......{{$}}
# NARROW-NEXT: f64, i8: 16 bytes ##########......{{$}}
# NARROW-NEXT: i16, i128, f32: 48 bytes ##..............#####################...........{{$}}

import ctypes
import sys

import native
import numpy as np

PARTIALS = [
    "i8",
    "f32",
    "f64",
    "i24",
    "i128",
    "vector<4xf32>",
    "complex<f64>",
    "i1, f64",
    "f64, i8",
    "i16, i128, f32",
]
PATTERN = 0xA5


def write_copy(number, fields):
    return f"""
      func.func @copy{number}(%from: !llvm.ptr, %to: !llvm.ptr, %i: i64) {{
        %p = sweep.partial.load %from[%i] : !sweep.partial<{fields}>, !llvm.ptr
        sweep.partial.store %p, %to[%i] : !sweep.partial<{fields}>, !llvm.ptr
        return
      }}"""


def find_written(copy, index):
    source, target = np.ones(256, np.uint8), np.full(256, PATTERN, np.uint8)
    addresses = [ctypes.c_void_p(array.ctypes.data) for array in (source, target)]
    copy(*addresses, ctypes.c_int64(index))
    return target != PATTERN


text = "".join(write_copy(*case) for case in enumerate(PARTIALS))
library = native.build(text, sys.argv[2:], sys.argv[1])
for number, fields in enumerate(PARTIALS):
    first, second = (find_written(library[f"copy{number}"], i) for i in (0, 1))
    size = second.argmax()
    assert not first[size:].any(), f"{fields} spills into the next partial"
    print(f"{fields}: {size} bytes", "".join(np.where(first[:size], "#", ".")))
