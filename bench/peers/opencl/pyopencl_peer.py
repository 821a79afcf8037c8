"""PyOpenCL's reduction, scan and elementwise kernels."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel
from pyopencl.tools import (
    ImmediateAllocator,
    MemoryPool,
    dtype_to_ctype,
    get_or_register_dtype,
    match_dtype_to_c_struct,
)

from ..formulas.ops import find_block
from ..peer import Call, Prepare, Setting
from ..problem import DTYPES, Array, Problem
from .base import OpenCLPeer
from .source import Source

# Takes the inputs, then the outputs.
Launch = Callable[..., Any]

BLOCK = 2048
# With this many slices, a loop over each keeps every core busy.
MANY_SLICES = 1024


class Kernels:
    """Each public method compiles one variant."""

    def __init__(self, queue: Any, pool: Any, source: Source) -> None:
        self._queue, self._pool, self._source = queue, pool, source
        fields, declaration = source.monoid.fields, ""
        self._dtype = DTYPES[fields[0]]
        if len(fields) > 1:
            name = "_".join(("tuple", *fields))
            members = np.dtype([(f"f{i}", DTYPES[t]) for i, t in enumerate(fields)])
            members, declaration = match_dtype_to_c_struct(queue.device, name, members)
            self._dtype = get_or_register_dtype(name, members)
        self._type = dtype_to_ctype(self._dtype)
        self._preamble = declaration + source.get_preamble(self._type)

    def _for_each(self, count: int, body: str, totals: Array) -> Launch:
        kernel = ElementwiseKernel(
            self._queue.context,
            f"{self._source.parameters}, {self._type} *totals",
            body,
            preamble=self._preamble,
        )
        return lambda *arrays: kernel(*arrays, totals, range=slice(count))

    def _allocate(self, *shape: int) -> Array:
        return cl.array.empty(self._queue, shape, self._dtype)

    def reduce(self) -> Launch:
        source, total = self._source, self._allocate()
        kernel = ReductionKernel(
            self._queue.context,
            self._dtype,
            neutral="neutral()",
            reduce_expr="combine(a, b)",
            map_expr=source.load("0", "i"),
            arguments=source.parameters,
            preamble=self._preamble,
        )
        store = self._for_each(1, source.store("0", "0", "totals[0]"), total)

        def launch(*arrays: Array) -> None:
            kernel(*arrays, range=slice(source.length), allocator=self._pool, out=total)
            store(*arrays)

        return launch

    def scan(self) -> Launch:
        """Each slice is a segment, of which a reduction keeps the last result."""
        source, workload = self._source, self._source.row.workload
        segmented = source.slices > 1
        length = source.length
        place = (f"i / {length}", f"i % {length}") if segmented else ("0", "i")
        result = "prev_item" if "exclusive" in workload.flags else "item"
        store = source.store(*place, result)
        kernel = GenericScanKernel(
            self._queue.context,
            self._dtype,
            arguments=source.parameters,
            input_expr=source.load(*place),
            scan_expr="(across_seg_boundary ? b : combine(a, b))"
            if segmented
            else "combine(a, b)",
            neutral="neutral()",
            is_segment_start_expr=f"{place[1]} == 0" if segmented else None,
            output_statement=store
            if workload.scan
            else f"if ({place[1]} == {length - 1}) {store}",
            preamble=self._preamble,
        )
        size = source.slices * length
        return lambda *arrays: kernel(*arrays, size=size, allocator=self._pool)

    def loop(self, block: int) -> Launch:
        """A work-item folds a block. Unless that is a whole slice, totals are carried."""
        source, workload = self._source, self._source.row.workload
        blocks = source.length // block
        totals = self._allocate(source.slices * blocks if blocks > 1 else 1)
        step = f"p = combine(p, {source.load('slice', 'at')});"
        store = source.store("slice", "at", "p")

        def for_each_block(start: str, body: str, end: str = "") -> Launch:
            code = f"""
                int slice = i % {source.slices}, first = i / {source.slices} * {block};
                partial p = {start};
                for (int at = first; at < first + {block}; ++at) {{ {body} }}
                {end}"""
            return self._for_each(source.slices * blocks, code, totals)

        end = "" if workload.scan else source.store("slice", "0", "p")
        launches = []
        if blocks > 1:
            carry = f"""
                int slice = i;
                partial p = neutral();
                for (int at = i; at < {totals.size}; at += {source.slices}) {{
                  partial total = totals[at];
                  totals[at] = p;
                  p = combine(p, total);
                }}
                {end}"""
            launches.append(for_each_block("neutral()", step, "totals[i] = p;"))
            launches.append(self._for_each(source.slices, carry, totals))
        if workload.scan:
            body = store + step if "exclusive" in workload.flags else step + store
            launches.append(
                for_each_block("totals[i]" if launches else "neutral()", body)
            )
        elif not launches:
            launches.append(for_each_block("neutral()", step, end))
        return lambda *arrays: [launch(*arrays) for launch in launches]


class PyOpenCL(OpenCLPeer):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.version = cl.VERSION_TEXT
        self._pool = MemoryPool(ImmediateAllocator(self.queue))

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        workload, arrays = problem.row.workload, self.place(problem)
        source = Source(problem.row)
        kernels = Kernels(self.queue, self._pool, source)

        def prepare(build: Callable[[], Launch]) -> Call:
            arrays.spoil_outputs()
            launch = build()

            def call(copy: int) -> Sequence[Array]:
                launch(*arrays.inputs[copy], *arrays.outputs[copy])
                return arrays.results[copy]

            return call

        builds: dict[str, Callable[[], Launch]] = {}
        # Down a column, a short block keeps its neighbours' lines in the cache.
        down_columns = workload.dims[-1] < workload.rank - 1
        block = find_block(source.length, 64 if down_columns else BLOCK)
        if (down_columns or source.slices < MANY_SLICES) and 1 < block < source.length:
            builds["elementwise over blocks"] = partial(kernels.loop, block)
        if source.slices >= MANY_SLICES:
            builds["elementwise over slices"] = partial(kernels.loop, source.length)
        if source.slices == 1 and workload.operator.commutative and not workload.scan:
            builds["reduction"] = kernels.reduce
        elif workload.scan or source.slices < MANY_SLICES:
            builds["scan"] = kernels.scan
        for name, build in builds.items():
            yield name, partial(prepare, build)

    def release(self) -> None:
        self._pool.free_held()
