"""Calls a fold of float-folds.mlir, and reads back an output that starts unwritten."""

import sys

import numpy as np
from compiled_library import Library, Tensor

LENGTH = 150_000

path, device, entry, *missing = sys.argv[1:]
library = Library(path, device)
x = Tensor(library, [1, LENGTH - len(missing), 1], np.float32)
x.fill(1)
x.descriptor.shape[1] = LENGTH
y = Tensor(library, [1, LENGTH, 1] if entry == "scan" else [1, 1], np.float32)
library.call(entry, x, y)
assert y.read()[-1] == LENGTH
