"""sweep-run reads what NumPy writes, and writes what NumPy reads."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s

import itertools
import subprocess
from pathlib import Path

import numpy as np

TYPES = {
    "b1": "i1",
    "i1": "i8",
    "u2": "i16",
    "i4": "i32",
    "i8": "i64",
    "f2": "f16",
    "f4": "f32",
    "f8": "f64",
    "c8": "complex<f32>",
    "c16": "complex<f64>",
}
SHAPES = [(), (2, 3, 4), (2, 0, 4)]

with open("copies.mlir", "w") as source:
    for (code, element), shape in itertools.product(TYPES.items(), SHAPES):
        tensor = f"tensor<{''.join(f'{extent}x' for extent in shape)}{element}>"
        source.write(
            f'func.func @"{code}{shape}"(%x: {tensor}) -> {tensor} {{'
            f" return %x : {tensor} }}\n"
        )
subprocess.run(["sweep-compile", "copies.mlir", "-o", "copies.so"], check=True)

rng = np.random.default_rng(1)
arrays, lines = [], []
for code, shape, ends, order, version in itertools.product(
    TYPES, SHAPES, "<>", "CF", [1, 2, 3]
):
    values = rng.integers(0, 3, shape) * (1 + 2j if code[0] == "c" else 41)
    number = len(arrays)
    arrays.append(np.array(values, ends + code, order=order))
    with open(f"in {number}.npy", "wb") as file:
        np.lib.format.write_array(file, arrays[-1], (version, 0))
    lines.append(
        f"--entry '{code}{shape}' --input 'in {number}.npy' --output {number}.npy\n"
    )
Path("batch").write_text("".join(lines))
command = ["sweep-run", "copies.so", "--device=host", "--batch=batch"]
subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

for number, array in enumerate(arrays):
    # MLIR's integers have no sign.
    expected = array.astype(array.dtype.str[1:].replace("u", "i"))
    np.testing.assert_array_equal(np.load(f"{number}.npy"), expected, strict=True)
