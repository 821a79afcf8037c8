"""A scan whose extents each fit 32 bits, though their product does not."""

# On Intel's runtime it takes over a minute: set SWEEP_TEST_HUGE=1.
# A mock driver has 1 GiB.
# UNSUPPORTED: simulated
# REQUIRES: 16gb-memory && (huge || !intel)
# RUN: %compile %S/../Inputs/scans.mlir --entry middle -o %t.so
# RUN: %python %s %t.so %device | FileCheck %s
# CHECK: {{^}}0 x 5070913536{{$}}

import sys

import numpy as np
from compiled_library import Library, Tensor

SHAPE = [309504, 1, 16384]

library = Library(*sys.argv[1:])
x, sums = Tensor(library, SHAPE, np.int8), Tensor(library, SHAPE, np.int8)
x.fill(0)
sums.fill(123)
library.call("middle", x, sums)
print(sums.describe_runs())
