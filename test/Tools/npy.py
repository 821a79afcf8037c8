"""sweep-run reads what NumPy writes, and writes what NumPy reads."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: sweep-compile %sweep_src/examples/squared_deviation.mlir -o deviation.so
# RUN: %python %s

import subprocess

import numpy as np

x = np.arange(35, dtype=np.float32).reshape(5, 7) ** 2 % 11
mean = np.arange(5, dtype=np.float32).reshape(5, 1)
np.save("mean.npy", mean)
for stored in [x, np.asfortranarray(x), x.astype(">f4")]:
    np.save("x.npy", stored)
    np.save("out.npy", [])
    files = ["--input", "x.npy", "--input", "mean.npy", "--output", "out.npy"]
    subprocess.run(["sweep-run", "deviation.so", *files], check=True)
    expected = ((x - mean) ** 2).sum(axis=1)
    np.testing.assert_array_equal(np.load("out.npy"), expected, strict=True)
