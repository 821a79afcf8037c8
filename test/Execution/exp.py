# RUN: %compile %S/Inputs/exp.mlir -o %t.so
# RUN: %python %s %t.so %device %if sse2 || simt %{ 4 %} %else %{ 1 %}
# The schedule makes no difference to the math.
# UNSUPPORTED: opencl && simt

"""exp is within 1 ulp over all of f32, or 4 ulp where a library computes it."""

import sys

import numpy as np
from compiled_library import Library, Tensor

library = Library(*sys.argv[1:3])
special = [0.0, -0.0, np.inf, -np.inf, np.nan, 88.72283, 88.72284, -103.97, -103.98]
patterns = np.arange(0, 2**32, 4099, np.uint64).astype(np.uint32).view(np.float32)
steps = np.linspace(-110, 95, 1_000_003)
values = np.concatenate([special, patterns, steps], dtype=np.float32)
x, y = (Tensor(library, [values.size], np.float32) for _ in range(2))
x.write(values)
library.call("exponentials", x, y)

with np.errstate(all="ignore"):
    exact = np.exp(values.astype(float))
    rounded = exact.astype(np.float32)
finite, result = np.isfinite(rounded), y.read()
if sys.argv[2] == "metal":
    # Its arithmetic may flush a subnormal result.
    result = np.where(
        (rounded < np.finfo(np.float32).tiny) & (result == 0), rounded, result
    )
np.testing.assert_array_equal(result[~finite], rounded[~finite])
ulps = np.abs(result[finite] - exact[finite]) / np.spacing(rounded[finite])
assert ulps.max() <= int(sys.argv[3]), f"{ulps.max()} ulp"
