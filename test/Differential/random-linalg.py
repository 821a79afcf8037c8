# These test the passes, which are the same for every device.
# REQUIRES: host && !sse2
# RUN: %python %s %t '%compile' '%run' --programs 24

"""Random graphs of linalg ops give what upstream's loops give, once fused."""

import argparse
import random
import re
from dataclasses import dataclass

import numpy as np
from upstream import BUFFERIZE, Call, check_exactly, transform

BINARY = ["addi", "subi", "muli", "xori", "maxsi"]


@dataclass
class Array:
    name: str
    # For each dimension, its name among the program's, or None for a unit one.
    dims: tuple


class Program:
    """All values are i32, so that any grouping gives the same result."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        extents = [self.random.choice([1, 2, 5, 19, 40]) for _ in "ij"]
        extents.append(self.random.choice([1, 3, 40, 70, 133]))
        self.extents = dict(zip("ijk", extents, strict=True)) | {None: 1}
        self.dynamic = self.random.choice("ijk") if seed % 8 == 0 else ""
        self.lines, self.count = [], 0
        self.arguments = [Array("%x", tuple("ijk")), Array("%y", self.draw_dims())]
        self.arrays = list(self.arguments)
        for _ in range(self.random.randint(3, 9)):
            self.random.choice([self.add_op] * 4 + [self.add_reshape])()
        self.results = [self.arrays[-1], self.random.choice(self.arrays[2:])]

    def draw_dims(self, among="ijk"):
        dims = self.random.sample(among, self.random.randint(0, len(among)))
        return tuple(sorted(dims) if self.random.random() < 0.7 else dims)

    def type(self, dims):
        extents = ["?" if d == self.dynamic else str(self.extents[d]) for d in dims]
        return f"tensor<{'x'.join([*extents, 'i32'])}>"

    def emit(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def pick(self):
        return self.random.choice(self.arrays[-3:] + self.arrays[:1])

    def get_extent(self, dim):
        """From the latest array that has it, as front ends do."""
        if dim != self.dynamic:
            return str(self.extents[dim])
        array = [a for a in self.arrays if dim in a.dims][-1]
        position = self.emit(f"arith.constant {array.dims.index(dim)} : index")
        return self.emit(
            f"tensor.dim {array.name}, {position} : {self.type(array.dims)}"
        )

    def add_reshape(self):
        source = self.pick()
        rank, dims = len(source.dims), source.dims
        groups = [[d] for d in range(rank)]
        if rank > 1 and dims[-1] is None:
            groups[-2:] = [[rank - 2, rank - 1]]
            dims, text = dims[:-1], f"collapse_shape {source.name} {groups}"
        else:
            groups[-1:] = [[rank - 1, rank]] if rank else []
            dims = (*dims, None)
            shape = ", ".join(map(self.get_extent, dims))
            text = f"expand_shape {source.name} {groups} output_shape [{shape}]"
        types = f"{self.type(source.dims)} into {self.type(dims)}"
        self.arrays.append(Array(self.emit(f"tensor.{text} : {types}"), dims))

    def make_output(self, dims, is_read):
        """An earlier array, a fill, or nothing in particular."""
        fitting = [array for array in self.arrays if array.dims == dims]
        if fitting and self.random.random() < 0.3:
            return self.random.choice(fitting).name
        sizes = [self.get_extent(d) for d in dims if d == self.dynamic]
        tensor = self.type(dims)
        empty = self.emit(f"tensor.empty({', '.join(sizes)}) : {tensor}")
        if not is_read:
            return empty
        value = self.emit(f"arith.constant {self.random.randint(-3, 3)} : i32")
        return self.emit(
            f"linalg.fill ins({value} : i32) outs({empty} : {tensor}) -> {tensor}"
        )

    def add_op(self):
        draw = self.random
        inputs = [self.pick() for _ in range(draw.choice([0, 1, 1, 1, 2, 2, 3]))]
        read = sorted({d for array in inputs for d in array.dims if d})
        if inputs and draw.random() < 0.4:
            dims = self.draw_dims(read)
        else:
            dims = tuple(dict.fromkeys([*self.draw_dims(), *read]))
            dims = tuple(sorted(dims)) if draw.random() < 0.6 else dims
        dims += (None,) * (draw.random() < 0.2)
        loops = sorted({*read, *dims} - {None})
        reduces = any(d not in dims for d in loops)
        accumulates = reduces or draw.random() < 0.2

        body, term = ["%t = arith.constant 3 : i32"], "%t"
        terms = [f"%e{n}" for n in range(len(inputs))]
        if loops and draw.random() < 0.25:
            body.append(f"%index = linalg.index {draw.randrange(len(loops))} : index")
            body.append("%i = arith.index_cast %index : index to i32")
            terms.append("%i")
        if len(terms) == 1 and draw.random() < 0.4:
            term = terms.pop()
        for n, other in enumerate(terms):
            body.append(f"%t{n} = arith.{draw.choice(BINARY)} {other}, {term} : i32")
            term = f"%t{n}"
        if accumulates:
            sides = draw.sample(["%a", term], 2)
            body.append(f"%b = arith.{draw.choice(BINARY)} {', '.join(sides)} : i32")
            term = "%b"

        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(d or '0' for d in own)})>"
            for own in [*(array.dims for array in inputs), dims]
        )
        kinds = ", ".join('"parallel"' if d in dims else '"reduction"' for d in loops)
        names = ", ".join(array.name for array in inputs)
        types = ", ".join(self.type(array.dims) for array in inputs)
        elements = "".join(f"%e{n}: i32, " for n in range(len(inputs)))
        name = self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            + f" ins({names} : {types})" * bool(inputs)
            + f" outs({self.make_output(dims, accumulates)} : {self.type(dims)}) {{\n"
            + "\n".join([f"^bb0({elements}%a: i32):", *body])
            + f"\nlinalg.yield {term} : i32\n}} -> {self.type(dims)}"
        )
        self.arrays.append(Array(name, dims))

    def to_mlir(self, name):
        arguments = ", ".join(
            f"{a.name}: {self.type(a.dims)} {{bufferization.writable = false}}"
            for a in self.arguments
        )
        names = ", ".join(array.name for array in self.results)
        types = ", ".join(self.type(array.dims) for array in self.results)
        lines = "\n".join([*self.lines, f"return {names} : {types}"])
        return f"func.func @{name}({arguments}) -> ({types}) {{\n{lines}\n}}\n"

    def draw_inputs(self):
        values = np.random.default_rng(self.random.getrandbits(32))
        return [
            values.integers(-9, 9, [self.extents[d] for d in array.dims], "i4")
            for array in self.arguments
        ]


parser = argparse.ArgumentParser()
parser.add_argument("commands", nargs=3)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--programs", type=int)
options = parser.parse_args()

seeds = range(options.seed, options.seed + options.programs)
programs = {f"p{seed}": Program(seed) for seed in seeds}
calls = [Call(name, program.draw_inputs()) for name, program in programs.items()]
source = "".join(program.to_mlir(name) for name, program in programs.items())
check_exactly(source, calls, *options.commands)

# Upstream's bufferization gives the same graphs on memrefs, much of them in place.
on_buffers = transform(source, [BUFFERIZE, "canonicalize"])
assert not re.search(r"tensor[.<]", on_buffers)
check_exactly(on_buffers, calls, *options.commands)
