"""The reference's own outputs, which --check trusts, agree with NumPy's."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: sweep-compile %S/Inputs/folds.mlir --with-reference -o %t/folds.so
# RUN: %cc -shared -fPIC -I %sweep_src/runtime/include -DWRAPPED='"%t/folds.so"' \
# RUN:   %S/Inputs/shim.c -o reference.so
# RUN: %python %s

import subprocess

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal


def reference(entry, *inputs):
    command = ["sweep-run", "reference.so", "--entry", entry, "--output", "out.npy"]
    for number, values in enumerate(inputs):
        np.save(f"{number}.npy", values)
        command += ["--input", f"{number}.npy"]
    subprocess.run(command, check=True)
    return np.load("out.npy")


rng = np.random.default_rng(1)

x, weights = rng.random((3, 5, 7), np.float32), rng.random((5, 1), np.float32)
norms = np.sqrt((x * x * weights).sum(axis=(0, 2), dtype=float))
assert_allclose(reference("norms", x, weights), norms, rtol=3e-7)

x, init = rng.integers(0, 3, (9, 4), np.int32), rng.integers(0, 99, 4, np.int32)
below = init + x[::-1].cumsum(axis=0)[::-1] - x
assert_array_equal(reference("sums_below", x, init), below)
assert_array_equal(reference("column_argmax", x), x.argmax(axis=0))

assert_array_equal(reference("sum", np.float32([])), 0)
# In f32, each of the ones would be rounded away.
assert_array_equal(reference("sum", np.float32([2**24, *[1] * 1000])), 2**24 + 1000)
