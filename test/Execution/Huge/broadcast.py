"""Over 2^32 elements, and a broadcast operand along each dimension."""

# For the slower CPU configurations, set SWEEP_TEST_HUGE=1.
# A mock driver has 1 GiB.
# UNSUPPORTED: simulated
# REQUIRES: 16gb-memory && (huge || !((opencl && simt) || intel || sse2))
# RUN: %compile %S/../Inputs/weighted.mlir -o %t.so
# RUN: %python %s %t.so %device

import sys

import numpy as np
from compiled_library import Library, Tensor

ROWS, COLUMNS = 65_539, 65_600

library = Library(*sys.argv[1:])
rng = np.random.default_rng(4)
by_row, by_column = (rng.integers(1, 100, n, np.int32) for n in (ROWS, COLUMNS))
x = Tensor(library, [ROWS, COLUMNS], np.int8)
x.fill(1)
expected = by_row.sum(dtype=np.int64) * by_column.sum(dtype=np.int64)
# An index that wrapped would miss one of these, or give it another's weights.
for position in [5, 2**31 + 7, 2**32 - 1, 2**32, 2**32 + 70_001, x.size - 1]:
    x.write([101], position)
    expected += 100 * int(by_row[position // COLUMNS] * by_column[position % COLUMNS])

rows = Tensor(library, [ROWS, 1], np.int32)
columns = Tensor(library, [COLUMNS], np.int32)
total = Tensor(library, [], np.int64)
rows.write(by_row)
columns.write(by_column)
library.call("weighted", x, rows, columns, total)
assert total.read()[0] == expected, (total.read(), expected)
