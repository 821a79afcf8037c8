"""Mutated targets and tunings are refused, or give a tuning that reads back."""

# RUN: env PYTHONPATH=%S/Inputs %python %s

import random
import subprocess

from mutator import mutate_tokens, parse_arguments

SAMPLES = [
    ("host:x86-64-v3", "", "reduce-loads=8,prefetch-bytes=0"),
    ("host:apple-m1", "opencl:cpu", "group-bytes=4096"),
    ("cuda:sm_90", "", "group-size=128,resident-groups=7"),
    ("hip:gfx942", "", "scan-loads=2"),
    ("opencl:cpu", "metal", "subgroup-size=16,scalar-loads=4"),
    ("opencl:gpu-simd8", "cuda:sm_75", "min-groups-per-unit=1"),
]
WORDS = [*":,= {}", "host", "generic", "native", "i386", "gpu", "0x10"]


def print_tuning(target, model, tuning):
    flags = [f"--target={target}", f"--schedule-for={model}", f"--tuning={tuning}"]
    return subprocess.run(
        ["sweep-compile", "--print-tuning", *flags], capture_output=True, text=True
    )


arguments = parse_arguments(count=40)
accepted = 0
for seed in range(arguments.seed, arguments.seed + arguments.count):
    rng = random.Random(seed)
    strings = list(rng.choice(SAMPLES))
    at = rng.randrange(len(strings))
    strings[at] = mutate_tokens(rng, strings[at], WORDS)
    result = print_tuning(*strings)
    if result.returncode == 0:
        again = print_tuning(*strings[:2], result.stdout.strip())
        assert again.stdout == result.stdout, again
        accepted += 1
    else:
        assert result.returncode == 1 and result.stderr.count("\n") == 1, result
        assert result.stderr.startswith("sweep-compile: error: "), result
print(f"{accepted} of {arguments.count} were accepted")
assert 0 < accepted < arguments.count
