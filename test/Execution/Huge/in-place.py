"""An in-place sum scan of 2^32 + 1 bytes, zero but for the second and the last."""

# On Intel's runtime, NVIDIA's schedules take over a minute: set SWEEP_TEST_HUGE=1.
# A mock driver has 1 GiB.
# UNSUPPORTED: simulated
# REQUIRES: 16gb-memory && (huge || !(intel && simt))
# RUN: %compile %S/../Inputs/scans.mlir --entry in_place -o %t.so
# RUN: %python %s %t.so %device | FileCheck %s
# CHECK: {{^}}0 x 1, 1 x 4294967295, 2 x 1{{$}}

import sys

import numpy as np
from compiled_library import Library, Tensor

library = Library(*sys.argv[1:])
x = Tensor(library, [2**32 + 1], np.int8)
x.fill(0)
x.write([1], start=1)
x.write([1], start=2**32)
library.call("in_place", x)
print(x.describe_runs())
