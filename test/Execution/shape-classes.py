# DEFINE: %{check} = %python %s %t %runtime_dir %device
# RUN: %{check} %compile --tuning %if simt %{ group-size=64,resident-groups=16 %} \
# RUN:   %else %{ stream-bytes=0,chain-bytes=4096,group-bytes=4096 %}
# RUN: %if opencl && simt %{ %{check} %compile --tuning group-size=128,subgroup-size=64 %}
# Without forward progress a scan takes two passes.
# RUN: %if pocl && simt %{ %{check} sweep-compile --target opencl:gpu %}

"""Each kernel of a reduce and a scan is reached, and agrees with NumPy."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "Differential" / "Inputs"))
from binding import Context

# The shape of (slabs, rows, columns), the gap after each row and slab, and the step.
DENSE, GAPS, SPARSE = (0, 1), (4, 1), (0, 2)
CASES = [
    ((1, 300_004, 1), DENSE),  # A whole array.
    ((1, 70_001, 1), GAPS),
    ((3, 50_001, 1), DENSE),  # Few long rows, at an odd pitch.
    ((300, 260, 1), DENSE),
    ((77, 301, 1), DENSE),
    ((9001, 7, 1), DENSE),  # Short rows.
    ((9001, 3, 1), DENSE),
    ((9001, 2, 1), DENSE),
    ((1001, 23, 1), DENSE),
    ((530, 23, 1), GAPS),
    ((1, 70_001, 8), DENSE),  # Few columns.
    ((2, 30_001, 3), DENSE),
    ((1, 4099, 100), DENSE),  # Columns.
    ((1, 150, 2501), DENSE),
    ((500, 3, 2), DENSE),  # A middle dimension.
    ((300, 7, 3), DENSE),
    ((7, 333, 36), GAPS),
    ((40, 36, 20), GAPS),
    ((5, 5000, 1), SPARSE),
    ((1, 2000, 37), SPARSE),
]
# Composes maps h -> a * h + b in the halves of an i32, so the order shows.
COMBINE = """combine (%l: i32, %r: i32) {
    %low = arith.constant 65535 : i32
    %high = arith.constant -65536 : i32
    %gain = arith.andi %r, %low : i32
    %ends = arith.andi %l, %high : i32
    %starts = arith.muli %l, %gain : i32
    %a = arith.andi %starts, %low : i32
    %scaled = arith.muli %ends, %gain : i32
    %added = arith.andi %r, %high : i32
    %b = arith.addi %scaled, %added : i32
    %c = arith.ori %a, %b : i32
    sweep.yield %c : i32
  }"""


def compose(x, axis):
    """Scans by doubling."""
    x = np.moveaxis(x, axis, 0).astype(np.int64)
    a, b, step = x & 0xFFFF, x >> 16 & 0xFFFF, 1
    while step < len(a):
        b[step:] = (b[:-step] * a[step:] + b[step:]) & 0xFFFF
        a[step:] = a[:-step] * a[step:] & 0xFFFF
        step *= 2
    return np.moveaxis((b << 16 | a).astype(np.uint32).view(np.int32), 0, axis)


def reduce_both_ends(x):
    return compose(x.transpose(0, 2, 1).reshape(-1, x.shape[1]), 0)[-1]


def reduce_outer(x):
    return compose(x.reshape(-1, x.shape[2]), 0)[-1]


OPS = {
    "scan": ("scan", "dim = 1 reverse", lambda x: compose(x[:, ::-1], 1)[:, ::-1]),
    "reduce": ("reduce", "dims = [1]", lambda x: compose(x, 1)[:, -1]),
}
NESTED = {
    "nested_rows": ("reduce", "dims = [0, 2]", reduce_both_ends),
    "nested_columns": ("reduce", "dims = [0, 1]", reduce_outer),
}


def allocate(shape, layout):
    gap, step = layout
    padded = (*shape[:-2], *(n + gap for n in shape[-2:-1]), shape[-1] * step)
    if shape[-1] > 1:
        padded = (*padded[:-1], padded[-1] + gap)
    base = rng.integers(0, 2**32, padded, np.uint32).view(np.int32) | 1
    return base, base[(*map(slice, shape[:-1]), slice(0, shape[-1] * step, step))]


def describe(view, static):
    shape = "".join(f"{n}x" if static else "?x" for n in view.shape)
    strides = ", ".join(str(s // 4) if static else "?" for s in view.strides)
    return f"memref<{shape}i32, strided<[{strides}]>>"


def compile_op(op, views, static, *options):
    x, y = (describe(view, static) for view in views)
    source = f"""func.func @f(%x: {x}, %y: {y}) {{
      sweep.{op[0]} ins(%x : {x}) outs(%y : {y}) {op[1]} {COMBINE}
      return
    }}"""
    return subprocess.check_output([*command, "-", *options], input=source, text=True)


def list_kernels(op, views, static):
    return re.findall(r"kernel (\w+):", compile_op(op, views, static, "--emit=plan"))


def check(name, op, cases):
    """Gives the kernels that the op has, and those that ran."""
    library, reached = None, set()
    for shape, layout in cases:
        x = allocate(shape, layout)
        expected = op[2](x[1])
        y = allocate(expected.shape, layout if op[0] == "scan" else DENSE)
        views = (x[1], y[1])
        if library is None:
            compile_op(op, views, False, "-o", f"{prefix}.{name}.so")
            library = ctypes.CDLL(f"{prefix}.{name}.so")
        reached.add(list_kernels(op, views, static=True)[0])

        before = y[0].copy()
        y[1][...] = expected
        wanted = y[0].copy()
        y[0][...] = before
        context.call(library, [(*x, 0), (*y, 0)])
        np.testing.assert_array_equal(y[0], wanted, f"{name} {shape} {layout}")
    return set(list_kernels(op, views, static=False)), reached


prefix, library_dir, device, *command = sys.argv[1:]
rng = np.random.default_rng(1)
context = Context(library_dir, device)
log = Path(f"{prefix}.log")
log.write_text("")
os.environ["SWEEP_SIMULATOR_LOG"] = str(log)
for name, op in OPS.items():
    kernels, reached = check(name, op, CASES)
    assert reached == kernels, f"{name} never ran {kernels - reached}"
    # The plans say what should run, and a simulator what did.
    if launched := set(log.read_text().split()):
        assert {f"{name}_f_{kernel}" for kernel in kernels} <= launched, launched
if launched and device != "host":
    helper = "_chunks" if device == "metal" else "_clear"
    assert any(kernel.endswith(helper) for kernel in launched), launched
for name, op in NESTED.items():
    kernels, reached = check(name, op, [((40, 28, 20), GAPS)])
    assert reached == {name} or name not in kernels, f"{name} ran as {reached}"
