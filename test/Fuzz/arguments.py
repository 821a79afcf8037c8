"""Each mutated line of a batch runs or is refused: literals, layouts and ranges."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: sweep-compile %S/Inputs/copies.mlir -o copies.so
# RUN: env PYTHONPATH=%S/Inputs %python %s

import random
import subprocess
from pathlib import Path

from mutator import mutate_tokens, parse_arguments

SAMPLES = [
    ("view", "--input=[[1,2,3],[-4,0x5,6]]", "--layout=0=1:-3,1"),
    ("view", "--input=2x3=1..,4:9", "--layout=0=0:1,2"),
    ("view", "--input=2x3", "--range=-5:5e3"),
    ("view", "--input=0x3=0", "--layout=0=3:0,0"),
    ("i1", "--input=[true,false,1]", "--seed=3"),
    ("i100", "--input=-0xffffffffffffffffff"),
    ("f16", "--input=[[nan,-inf],[6e-8,0x1p3]]"),
    ("f16", "--input=2x2", "--range=1e-9:7e4"),
    ("f64", "--input=-1.5e308"),
    ("c64", "--input=[1+2i,1e-3-4e+2j,3i]"),
    ("c64", "--input=3=1+2i..,2:0"),
]
WORDS = [*"[],:=x.+ie'\"\\ ", "..", "0x", "[]", "nan", "inf", "1e999", "true"]


def make_line(rng):
    entry, *options = rng.choice(SAMPLES)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(options))
        name, value = options[at].split("=", 1)
        options[at] = f"{name}={mutate_tokens(rng, value, WORDS)}"
    line = " ".join([f"--entry={entry}", *options])
    return mutate_tokens(rng, line, WORDS) if rng.random() < 0.1 else line


arguments = parse_arguments(count=3000)
seeds = range(arguments.seed, arguments.seed + arguments.count)
lines = [line for seed in seeds if (line := make_line(random.Random(seed))).strip()]
Path("batch").write_text("\n".join(lines))
command = ["sweep-run", "copies.so", "--device=host", "--batch=batch"]
result = subprocess.run(command, capture_output=True, text=True, errors="replace")

printed = result.stdout.splitlines()
ran = sum(line.startswith("result 0: ") for line in printed)
refused = result.stderr.count("sweep-run: error: ")
print(f"{ran} ran and {refused} were refused")
context = f"{printed[-1]}\n{result.stderr[-3000:]}"
assert result.returncode == 1 and "Sanitizer" not in result.stderr, context
assert ran and ran + refused == len(lines), context
