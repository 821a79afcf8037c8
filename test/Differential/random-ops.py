# DEFINE: %{fuzz} = %python %s --library-dir %sweep_lib --device %device --scratch %t
# RUN: %{fuzz} --programs %if simt %{ 2 %} %else %{ 6 %} -- %compile
#
# Small tiles and chunks bring what large arrays do within reach. An OpenCL chain
# spins, so its chunks are fewer. Intel's driver takes minutes to build some of
# these programs on a GPU's schedules, and has Execution/shape-classes.py for that.
# DEFINE: %{small} = --tuning stream-bytes=0,group-bytes=1024,chain-bytes
# RUN: %if host %{ %{fuzz} --seed 9 --programs 9 -- %compile %{small}=1024 %}
# RUN: %if opencl && !simt %{ %{fuzz} --seed 2 --programs 3 -- %compile %{small}=16384 %}
# RUN: %if simt && !intel %{ %{fuzz} --seed 2 --programs 3 -- %compile \
# RUN:   --tuning group-size=64,scan-loads=4 %}

"""Runs seeded random ops, shapes and layouts, and compares exactly with NumPy."""

import argparse
import ctypes
import math
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "Inputs"))
from binding import Context
from operators import OPERATORS, STORAGE, dlpack_code, to_storage, to_working
from program import Program

MAX_ELEMENTS = 600_000


def draw_extent(rng, limit):
    """Mostly at or beside a power of two, where tiles and chunks end."""
    if rng.random() < 0.1:
        return 1
    extent = 2 ** int(rng.integers(limit.bit_length())) * rng.choice([1, 1, 3, 5])
    return int(np.clip(extent + rng.choice([-1, 0, 0, 0, 1, 16]), 1, limit))


def draw_shape(rng, program):
    shape, limit = [1] * program.rank, MAX_ELEMENTS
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
    count = (offset + size + 64) * np.dtype(STORAGE[element]).itemsize
    noise = rng.integers(0, 2 if element == "i1" else 256, count, np.uint8)
    base = noise.view(STORAGE[element])
    view = base[offset : offset + size].reshape(outer).transpose(np.argsort(order))
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    return base, view[(*map(slice, shape), ...)]


class Case:
    """The operands of one call."""

    def __init__(self, rng, program):
        self.program = program
        self.shape = shape = draw_shape(rng, program)
        kept = tuple(shape[d] for d in program.kept)
        inputs, outputs, inits = program.operand_elements()
        wild = rng.random() < 0.4

        def operand(own_shape, element, draw=None):
            base, view = allocate(rng, own_shape, element, wild and rng.random() < 0.7)
            values = None
            if draw:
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
        if program.scan and rng.random() < 0.2:
            self.outputs[0] = self.inputs[0]
        self.inits = [operand(extruded(kept), t, draw) for t in inits]
        self.operands = self.inputs + self.outputs + self.inits

    def types(self, static):
        types = []
        for _, view, element, _ in self.operands:
            shape = "".join(f"{n}x" if static else "?x" for n in view.shape)
            strides = [str(s // view.itemsize) if static else "?" for s in view.strides]
            layout = f"strided<[{', '.join(strides)}], offset: ?>"
            types.append(f"memref<{shape}{element}, {layout}>")
        return types

    def run(self, context, entry):
        results = self.program.evaluate(
            self.shape, [x[3] for x in self.inputs], [x[3] for x in self.inits]
        )
        before = [base.copy() for base, *_ in self.operands]
        for (_, view, element, _), values in zip(self.outputs, results, strict=True):
            view[...] = to_storage(values, element)
        expected = [base.tobytes() for base, *_ in self.operands]
        for (base, *_), saved in zip(self.operands, before, strict=True):
            base[...] = saved

        context.call(entry, [(b, v, dlpack_code(t)) for b, v, t, _ in self.operands])
        for number, ((base, *_), wanted) in enumerate(
            zip(self.operands, expected, strict=True)
        ):
            if base.tobytes() != wanted:
                raise RuntimeError(f"argument {number} differs from NumPy")


def run_program(seed, context, options):
    rng = np.random.default_rng(seed)
    # The step is coprime with the count, so that a few seeds give unlike operators.
    operator = OPERATORS[seed * 5 % len(OPERATORS)]
    if options.device == "metal" and "f64" in operator.fields:
        print(f"seed {seed} is left out, since Metal has no f64")
        return True
    program = Program(rng, operator)
    static = rng.random() < 0.25
    cases = [Case(rng, program) for _ in range(1 if static else options.cases)]

    source = options.scratch / f"{seed}.mlir"
    source.write_text(program.to_mlir(cases[0].types(static)))
    library = source.with_suffix(".so")
    subprocess.run([*options.compile, source, "-o", library], check=True)
    entry = ctypes.CDLL(str(library)).f
    for case in cases:
        try:
            case.run(context, entry)
        except RuntimeError as error:
            print(f"{source}: {error}", *case.types(static=True), sep="\n  ")
            return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library-dir", required=True)
    parser.add_argument("--device", required=True)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0, help="the first program's")
    parser.add_argument("--programs", type=int, required=True)
    parser.add_argument("--cases", type=int, default=20, help="for each program")
    parser.add_argument("compile", nargs="+", help="the sweep-compile command")
    options = parser.parse_args()

    options.scratch.mkdir(parents=True, exist_ok=True)
    context = Context(options.library_dir, options.device)
    seeds = range(options.seed, options.seed + options.programs)
    failures = sum(not run_program(seed, context, options) for seed in seeds)
    print(f"{failures} of {len(seeds)} programs failed")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
