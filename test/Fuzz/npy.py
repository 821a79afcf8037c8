"""A mutated .npy file is refused, or read as NumPy reads it."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: sweep-compile %S/Inputs/copies.mlir -o copies.so
# RUN: env PYTHONPATH=%S/Inputs %python %s

import io
import random
import subprocess
from pathlib import Path

import numpy as np
from mutator import mutate_tokens, parse_arguments

ARRAYS = [
    ("view", np.arange(6, dtype="<i4").reshape(2, 3)),
    ("view", np.arange(6, dtype=">i4").reshape(2, 3).T),
    ("view", np.zeros((0, 3), "i4")),
    ("i1", np.array([True, False, True])),
    ("f16", np.arange(6, dtype=">f2").reshape(3, 2).T),
    ("f64", np.array(1.5)),
    ("c64", np.array([1 + 2j, 3j], ">c8")),
]
WORDS = [*"{}()[],:'\"<>|=L \n\0", "True", "False", "'shape': (1,),", "u4", "V2", "O"]


def make_file(rng, array):
    version = rng.randint(1, 3)
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, (version, 0))
    file = bytearray(stream.getvalue())
    if rng.random() < 0.3:
        at = rng.randrange(len(file))
        end = rng.choice([at, at + 1, at + 1, len(file)])
        file[at:end] = rng.randbytes(rng.randrange(2))
        return file
    # The length stays true, so that the header's parser sees the change.
    width = 2 if version == 1 else 4
    end = len(file) - array.nbytes
    header = mutate_tokens(rng, file[8 + width : end].decode(), WORDS).encode()
    return file[:8] + len(header).to_bytes(width, "little") + header + file[end:]


arguments = parse_arguments(count=1500)
seeds = range(arguments.seed, arguments.seed + arguments.count)
with open("batch", "w") as batch:
    for seed in seeds:
        rng = random.Random(seed)
        entry, array = rng.choice(ARRAYS)
        Path(f"{seed}.npy").write_bytes(make_file(rng, array))
        print(f"--entry {entry} --input {seed}.npy --output {seed}.out", file=batch)
command = ["sweep-run", "copies.so", "--device=host", "--batch=batch"]
result = subprocess.run(command, capture_output=True, text=True, errors="replace")
context = result.stdout[-100:] + result.stderr[-3000:]
assert result.returncode == 1 and "Sanitizer" not in result.stderr, context

read = [seed for seed in seeds if Path(f"{seed}.out").exists()]
refused = result.stderr.count("sweep-run: error: ")
assert len(read) + refused == len(seeds), context
compared = 0
for seed in read:
    try:
        expected = np.load(f"{seed}.npy")
    except Exception:
        # NumPy is stricter about the header's spelling.
        continue
    got = np.load(f"{seed}.out")
    np.testing.assert_array_equal(got, expected.astype(got.dtype), f"{seed}.npy")
    compared += 1
print(f"{len(read)} were read, {compared} of them by NumPy too, and {refused} refused")
assert compared
