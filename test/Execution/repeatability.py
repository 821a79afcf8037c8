"""A float scan gives the same bits on every call, and on any number of threads."""

# RUN: %compile %S/Inputs/scans.mlir --entry float_sums -o %t.so
# A CPU is slow at emulating a GPU, so it makes fewer calls.
# RUN: %python %s %t.so %device \
# RUN:   %if (opencl && simt) || simulated %{ %if simulated %{ 2 %} %else %{ 10 %} %} %else %{ 100 %} > %t.default
# RUN: %one_thread %python %s %t.so %device 1 | cmp %t.default -
# RUN: %if host || pocl %{ env OMP_NUM_THREADS=5 POCL_CPU_MAX_CU_COUNT=5 \
# RUN:   %python %s %t.so %device 2 | cmp %t.default - %}

import hashlib
import sys

import numpy as np
from compiled_library import Library, Tensor

SIZE = 1 << 24

path, device, calls = sys.argv[1:]
library = Library(path, device)
values = np.random.default_rng(1).random(SIZE, np.float32)
x, sums = Tensor(library, [SIZE], np.float32), Tensor(library, [SIZE], np.float32)
x.write(values)

library.call("float_sums", x, sums)
first = sums.read()
np.testing.assert_allclose(first[::999], values.cumsum(dtype=float)[::999], rtol=1e-5)
for call in range(1, int(calls)):
    sums.write([np.nan], SIZE - 1)
    library.call("float_sums", x, sums)
    assert np.array_equal(sums.read(), first), f"call {call} differs from the first"
print(hashlib.sha256(first).hexdigest())
