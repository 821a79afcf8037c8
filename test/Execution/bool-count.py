"""A count scan of bools is right on every call, with one workspace for them all."""

# RUN: %compile %S/Inputs/scans.mlir --entry count -o %t.so
# RUN: %python %s %t.so %device | FileCheck %s
# CHECK-COUNT-20: ends in 524288{{$}}

import sys

import numpy as np
from compiled_library import Library, Tensor

SIZE = 524288

library = Library(*sys.argv[1:])
flags, counts = Tensor(library, [SIZE], bool), Tensor(library, [SIZE], np.int32)
flags.fill(True)
for _ in range(20):
    counts.fill(-1)
    library.call("count", flags, counts)
    result = counts.read()
    np.testing.assert_array_equal(result, np.arange(1, SIZE + 1))
    print("ends in", result[-1])
