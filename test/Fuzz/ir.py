"""Mutated IR compiles, or gets an error with its place: never a crash or a hang."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env PYTHONPATH=%S/Inputs %python %s

import collections
import random
import re
import subprocess
from pathlib import Path

from ir_mutator import find_samples, mutate
from mutator import parse_arguments

TARGETS = ["host", "host:x86-64", "cuda:sm_90", "hip:gfx942", "metal", "opencl:gpu"]
# Only so that a hang ends, and is named.
PATIENCE = 300


def choose_command(rng, path):
    target = rng.choice(TARGETS)
    if rng.random() < 0.4:
        return ["sweep-opt", path, f"--sweep-pipeline=target={target}"]
    # A plan needs only the front end, and so takes a tenth of the time.
    flags = rng.choice([["--emit=plan"]] * 4 + [[], ["--with-reference"]])
    return ["sweep-compile", path, f"--target={target}", *flags]


def run(command):
    """Gives the exit code and the messages."""
    try:
        result = subprocess.run(
            [*command, "-o", "/dev/null"], capture_output=True, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        return None, "it hangs"
    return result.returncode, result.stderr.decode(errors="replace")


def judge(command, path):
    code, messages = run(command)
    if code == 0:
        return "compiled"
    # Line 0 stands for the whole module.
    located = re.search(rf"^{path}:([1-9].*: error: |.*no public func)", messages, re.M)
    if code == 1 and located and not re.search("Sanitizer|LLVM ERROR", messages):
        return "refused"
    if run(["mlir-opt", path])[0] not in (0, 1):
        return "crashed in MLIR's own parser"
    print(*command, f"gave {code}:\n{messages[:3000]}", flush=True)
    return "failed"


arguments = parse_arguments(count=100)
samples = find_samples()
outcomes = collections.Counter()
for seed in range(arguments.seed, arguments.seed + arguments.count):
    rng = random.Random(seed)
    path = Path(f"{seed}.mlir")
    path.write_text(mutate(rng, rng.choice(samples)))
    outcome = judge(choose_command(rng, path), path)
    outcomes[outcome] += 1
    if outcome in ("compiled", "refused"):
        path.unlink()
print(dict(outcomes))
assert outcomes["compiled"] and outcomes["refused"] and not outcomes["failed"]
