# Intel's driver takes many minutes to build some of these programs on a GPU's
# schedules, and has Execution/shape-classes.py for that.
# UNSUPPORTED: intel && simt
# DEFINE: %{fuzz} = %python %s --library-dir %runtime_dir --device %device --scratch %t
# RUN: %{fuzz} --programs %if simt || intel || simulated %{ 2 %} %else %{ 6 %} -- %compile
#
# Small tiles and chunks bring what large arrays do within reach. An OpenCL chain
# spins, so its chunks are fewer.
# DEFINE: %{small} = --tuning stream-bytes=0,group-bytes=1024,chain-bytes
# RUN: %if host %{ %{fuzz} --seed 9 --programs 9 -- %compile %{small}=1024 %}
# RUN: %if pocl && !simt %{ %{fuzz} --seed 2 --programs 3 -- %compile %{small}=16384 %}
# RUN: %if simulated && !simt %{ %{fuzz} --seed 9 --programs 4 --elements 60000 \
# RUN:   -- %compile %{small}=1024 %}
# RUN: %if simt %{ %{fuzz} --seed 2 --programs 3 -- %compile \
# RUN:   --tuning group-size=64,scan-loads=4 %}

"""Runs seeded random ops, shapes and layouts.

Most are compared exactly with NumPy. The rest have real-valued floats, or types that
NumPy lacks, and are compared with the serial reference, within its error bound.
"""

import argparse
import ctypes
import math
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "Inputs"))
from binding import Context
from operators import OPERATORS, STORAGE, dlpack_code, to_storage, to_working
from program import Program


def draw_extent(rng, limit):
    """Mostly at or beside a power of two, where tiles and chunks end."""
    if rng.random() < 0.1:
        return 1
    extent = 2 ** int(rng.integers(limit.bit_length())) * rng.choice([1, 1, 1, 3, 5, 7])
    return int(np.clip(extent + rng.choice([-1, 0, 0, 0, 1, 16]), 1, limit))


def draw_shape(rng, program, limit):
    shape = [1] * program.rank
    for dim in rng.permutation(program.rank):
        shape[dim] = draw_extent(rng, limit)
        limit //= shape[dim]
    if rng.random() < 0.4:
        shape[rng.integers(program.rank)] *= limit
    dim = rng.integers(program.rank)
    may_be_empty = program.scan or program.has_start or dim in program.kept
    if may_be_empty and rng.random() < 0.05:
        shape[dim] = 0
    return tuple(shape)


def allocate(rng, shape, element, wild):
    """Gives an allocation of random bytes, and a view of it."""
    order, steps, padding, offset = np.arange(len(shape)), [1] * len(shape), 0, 0
    if wild:
        order = rng.permutation(len(shape)) if rng.random() < 0.4 else order
        steps = [int(rng.choice([1, 1, 1, 1, -1, 2])) for _ in shape]
        padding, offset = rng.choice([0, 0, 1, 16]), rng.choice([0, 0, 1, 3, 16])
    outer = [shape[d] * abs(steps[d]) for d in order]
    if outer and outer[-1] >= padding:
        outer[-1] += padding
    size = math.prod(outer)
    # With nothing after the view, the simulator sees any read past it.
    count = (offset + size + rng.choice([0, 64])) * np.dtype(STORAGE[element]).itemsize
    noise = rng.integers(0, 2 if element == "i1" else 256, count, np.uint8)
    base = noise.view(STORAGE[element])
    view = base[offset : offset + size].reshape(outer).transpose(np.argsort(order))
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    return base, view[(*map(slice, shape), ...)]


class Case:
    """The operands of one call."""

    def __init__(self, rng, program, elements):
        self.program = program
        self.shape = shape = draw_shape(rng, program, elements)
        kept = tuple(shape[d] for d in program.kept)
        inputs, outputs, inits = program.operand_elements()
        wild = rng.random() < 0.4

        def operand(own_shape, element, draw=None):
            base, view = allocate(rng, own_shape, element, wild and rng.random() < 0.7)
            values = None
            if draw and program.uses_numpy:
                values = to_working(draw(rng, own_shape), element)
                view[...] = to_storage(values, element)
            return base, view, element, values

        def extruded(extents):
            return tuple(1 if rng.random() < 0.4 else n for n in extents)

        draw = program.operator.draw
        self.inputs = [operand(shape, t, draw) for t in program.inputs]
        if program.offset_rank is not None:
            own = extruded(shape[program.rank - program.offset_rank :])
            self.inputs.append(
                operand(own, inputs[0], lambda r, s: r.integers(0, 3, s))
            )
        self.outputs = [operand(shape if program.scan else kept, t) for t in outputs]
        if program.scan and program.uses_numpy and rng.random() < 0.2:
            self.outputs[0] = self.inputs[0]
        self.inits = [operand(extruded(kept), t, draw) for t in inits]
        self.operands = self.inputs + self.outputs + self.inits
        self.workspace = rng.choice(["own", "unwritten", "garbage"])

    def types(self, static):
        types = []
        for _, view, element, _ in self.operands:
            shape = "".join(f"{n}x" if static else "?x" for n in view.shape)
            strides = [str(s // view.itemsize) if static else "?" for s in view.strides]
            layout = f"strided<[{', '.join(strides)}], offset: ?>"
            types.append(f"memref<{shape}{element}, {layout}>")
        return types

    def to_options(self):
        """The same shapes and layouts, for sweep-run."""
        limits = self.program.operator.range
        options = [f"--range={limits}"] * bool(limits)
        scalar = limits.partition(":")[0] or "1"
        for number, (base, view, *_) in enumerate(self.operands):
            offset = (view.ctypes.data - base.ctypes.data) // view.itemsize % 64
            strides = ",".join(str(s // view.itemsize) for s in view.strides)
            options.append(f"--input={'x'.join(map(str, view.shape)) or scalar}")
            if view.size and view.ndim:
                options.append(f"--layout={number}={offset}:{strides}")
        return " ".join(options)

    def run(self, context, library):
        results = self.program.evaluate(
            self.shape, [x[3] for x in self.inputs], [x[3] for x in self.inits]
        )
        before = [base.copy() for base, *_ in self.operands]
        for (_, view, element, _), values in zip(self.outputs, results, strict=True):
            view[...] = to_storage(values, element)
        expected = [base.tobytes() for base, *_ in self.operands]
        for (base, *_), saved in zip(self.operands, before, strict=True):
            base[...] = saved

        operands = [(b, v, dlpack_code(t)) for b, v, t, _ in self.operands]
        # In place, a CPU's vector may reach into another thread's outputs.
        in_place = self.outputs[0] is self.inputs[0]
        with patch.dict(
            os.environ, {"SWEEP_SIMULATOR_SPARE_LANES": "1"} if in_place else {}
        ):
            context.call(library, operands, self.workspace)
        for number, ((base, *_), wanted) in enumerate(
            zip(self.operands, expected, strict=True)
        ):
            if base.tobytes() != wanted:
                raise RuntimeError(f"argument {number} differs from NumPy")


def check_with_reference(library, cases, device):
    batch = library.with_suffix(".batch")
    batch.write_text("".join(f"{case.to_options()}\n" for case in cases))
    command = [
        "sweep-run",
        library,
        f"--device={device}",
        "--check",
        f"--batch={batch}",
    ]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode or run.stdout.count("check: passed") != len(cases):
        raise RuntimeError(f"{batch}: {run.stderr}")


def run_program(seed, context, options):
    """Gives the number of cases that passed, or None if one failed."""
    rng = np.random.default_rng(seed)
    # The step is coprime with the count, so that a few seeds give unlike operators.
    operator = OPERATORS[seed * 5 % len(OPERATORS)]
    if options.device == "metal" and "f64" in operator.fields:
        print(f"seed {seed} is left out, since Metal has no f64")
        return 0
    program = Program(rng, operator)
    static = rng.random() < 0.25
    cases = [
        Case(rng, program, options.elements)
        for _ in range(1 if static else options.cases)
    ]

    source = options.scratch / f"{seed}.mlir"
    source.write_text(program.to_mlir(cases[0].types(static)))
    library = source.with_suffix(".so")
    flags = [f"--disable-pass={name}" for name in program.disabled]
    flags += ["--with-reference"] * (not program.uses_numpy)
    subprocess.run([*options.compile, source, *flags, "-o", library], check=True)
    try:
        if program.uses_numpy:
            for case in cases:
                case.run(context, ctypes.CDLL(str(library)))
        else:
            check_with_reference(library, cases, options.device)
    except RuntimeError as error:
        layouts = case.types(static=True) if program.uses_numpy else []
        print(f"{source}: {error}", *layouts, sep="\n  ")
        return None
    return len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library-dir", required=True)
    parser.add_argument("--device", required=True)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0, help="the first program's")
    parser.add_argument("--programs", type=int, required=True)
    parser.add_argument("--cases", type=int, default=20, help="for each program")
    parser.add_argument(
        "--elements", type=int, default=600_000, help="the most in a case"
    )
    parser.add_argument("compile", nargs="+", help="the sweep-compile command")
    options = parser.parse_args()

    options.scratch.mkdir(parents=True, exist_ok=True)
    context = Context(options.library_dir, options.device)
    seeds = range(options.seed, options.seed + options.programs)
    counts = [run_program(seed, context, options) for seed in seeds]
    print(
        f"{sum(filter(None, counts))} cases passed; {counts.count(None)} programs failed"
    )
    return None in counts


if __name__ == "__main__":
    sys.exit(main())
