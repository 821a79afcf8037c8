"""Ways to compute the scans. Each sees arrays of outer x length x inner."""

from collections.abc import Callable, Iterator
from math import prod

import numpy as np

from ...rows import Row
from ..problem import Array
from .ops import SHORT, Arrays, Formula, Ops, find_block

Formulas = Iterator[tuple[str, Formula]]
# Takes the input, and the output or None.
Scan = Callable[[Array, Array], Array]

BLOCK = 1024
# A loop over slices needs few enough steps, each with enough work.
MOST_STEPS = 1 << 14
LEAST_SLICE = 256


def _get_extents(row: Row) -> tuple[int, int, int]:
    shape, (dim,) = row.shapes[0], row.workload.dims
    return prod(shape[:dim]), shape[dim], prod(shape[dim + 1 :])


def _reshape(x: Array, *shape: int) -> Array:
    return None if x is None else x.reshape(shape)


def _suits_steps(length: int, inner: int) -> bool:
    return length <= SHORT or (length <= MOST_STEPS and inner >= LEAST_SLICE)


def _scan_in_blocks(
    ops: Ops, name: str, x: Array, out: Array, local: Scan, block: int
) -> Array:
    """Scans each block with `local`, then applies the scan of their totals."""
    xp, (outer, _, inner) = ops.xp, x.shape
    out = _reshape(out, -1, block, inner)
    scanned = ops.update_rows(local, x.reshape(-1, block, inner), out)
    totals = scanned[:, -1].reshape(outer, -1, inner)
    totals = ops.cast(totals, ops.get_accumulator(totals))
    # The first element is neutral for a maximum that includes it.
    first = x[:, :1] if name == "maximum" else xp.zeros_like(totals[:, :1])
    totals = xp.concatenate([first, totals[:, :-1]], axis=1)

    def scan(part: Array, into: Array) -> Array:
        return ops.scan(name, part, into)

    next_block = find_block(totals.shape[1], BLOCK)
    if totals.shape[1] > 4 * BLOCK and next_block > SHORT:
        carries = _scan_in_blocks(
            ops, name, totals, ops.allocate_like(totals), scan, next_block
        )
    else:
        carries = scan(totals, None)
    return ops.update_rows(
        lambda part, carry, into: ops.apply(name, part, carry, into),
        scanned,
        ops.cast(carries, x.dtype).reshape(-1, 1, inner),
        out,
    ).reshape(x.shape)


def _list_simple(ops: Ops, row: Row, name: str) -> Iterator[tuple[str, Scan]]:
    outer, length, inner = _get_extents(row)
    element = row.workload.operator.inputs[0]

    def direct(x: Array, out: Array) -> Array:
        return ops.scan(name, x, out)

    def stepped(x: Array, out: Array) -> Array:
        return ops.scan_in_steps(
            lambda previous, new, into: ops.apply(name, previous, new[0], into),
            [x],
            out,
        )

    def by_rows(scan: Scan) -> Scan:
        return lambda x, out: ops.update_rows(scan, x, out)

    def in_blocks(local: Scan, block: int) -> Scan:
        return lambda x, out: _scan_in_blocks(ops, name, x, out, local, block)

    def triangular(block: int, type_: str) -> Scan:
        """A product with a triangle of ones, which runs on BLAS."""
        ones = np.tri(block, dtype=np.float32)
        triangle = ops.constant(ones.T if inner == 1 else ones, type_)

        def multiply(x: Array, out: Array) -> Array:
            if inner > 1:
                return ops.apply("matmul", triangle, x, out)
            rows, into = x.reshape(-1, block), _reshape(out, -1, block)
            return ops.apply("matmul", rows, triangle, into).reshape(x.shape)

        return multiply

    def widened(scan: Scan) -> Scan:
        def scan_in_f32(x: Array, out: Array) -> Array:
            result = scan(ops.cast(x, ops.xp.float32), None)
            if out is None:
                return ops.cast(result, x.dtype)
            out[...] = result
            return out

        return scan_in_f32

    multiplies = name == "add" and element[0] != "i"
    block = find_block(length, BLOCK)
    small = find_block(length, 32 if inner == 1 else 16)
    if element in ("f16", "bf16"):
        local = widened(triangular(small, "f32"))
        yield "blocked, triangular in f32", in_blocks(local, small)
        yield "blocked in f32", in_blocks(widened(direct), block)
        yield "direct in f32", widened(direct)
        if not ops.scans_16_bits:
            return
    if _suits_steps(length, inner):
        yield "stepped", by_rows(stepped) if length <= SHORT else stepped
    if multiplies and length <= SHORT:
        yield "triangular", by_rows(triangular(length, element))
    if length > MOST_STEPS and outer < LEAST_SLICE and block > SHORT:
        if multiplies and small >= 8:
            yield "blocked, triangular", in_blocks(triangular(small, element), small)
        yield "blocked", in_blocks(direct, block)
    yield "direct", by_rows(direct)


def _simple(ops: Ops, row: Row) -> Formulas:
    name = "add" if row.workload.operator.family == "add" else "maximum"

    def reverse_exclusive(scan: Scan) -> Scan:
        """What follows an element is the total less what does not."""

        def subtract(prefix: Array, out: Array) -> Array:
            return ops.apply("subtract", prefix[:, -1:] * 1, prefix, out)

        return lambda x, out: ops.update_rows(subtract, scan(x, out), out)

    def adapt(scan: Scan) -> Formula:
        if row.workload.flags:
            scan = reverse_exclusive(scan)
        return lambda inputs, outputs: [scan(inputs[0], outputs[0])]

    def maximum(left: Arrays, right: Arrays) -> Arrays:
        return [ops.xp.maximum(left[0], right[0])]

    for label, scan in _list_simple(ops, row, name):
        yield label, adapt(scan)
    if name == "maximum":
        yield "pairwise", lambda *arrays: ops.scan_in_pairs(maximum, *arrays)


def _recurrences(ops: Ops, row: Row) -> Formulas:
    xp, (outer, length, inner) = ops.xp, _get_extents(row)
    block = find_block(length, SHORT)

    def step(h: Array, elements: Arrays, out: Array) -> Array:
        a, b = elements
        return ops.apply("add", ops.apply("multiply", a, h, out), b, out)

    def combine(left: Arrays, right: Arrays) -> Arrays:
        return left[0] * right[0], left[1] * right[0] + right[1]

    def pairwise(inputs: Arrays, outputs: Arrays) -> Arrays:
        return ops.scan_in_pairs(combine, inputs, [None, *outputs])[1:]

    def stepped(inputs: Arrays, outputs: Arrays) -> Arrays:
        return [ops.scan_in_steps(step, inputs, outputs[0])]

    def summarize(a: Array, b: Array) -> Arrays:
        total: Arrays = a[:, 0], b[:, 0]
        for i in range(1, block):
            total = combine(total, (a[:, i], b[:, i]))
        return total

    def resume(a: Array, b: Array, h: Array, out: Array) -> Array:
        results = []
        for i in range(block):
            h = step(h, (a[:, i], b[:, i]), None if out is None else out[:, i])
            results.append(h)
        return xp.stack(results, 1) if out is None else out

    def blocked(inputs: Arrays, outputs: Arrays) -> Arrays:
        """Folds each short block, scans those, then runs through the blocks again."""
        a, b, out = (_reshape(x, -1, block, inner) for x in (*inputs, *outputs))
        totals = [x.reshape(outer, -1, inner) for x in ops.map_rows(summarize, a, b)]
        (ends,) = pairwise(totals, [None])
        starts = xp.concatenate([xp.zeros_like(ends[:, :1]), ends[:, :-1]], axis=1)
        return [ops.update_rows(resume, a, b, starts.reshape(-1, inner), out)]

    if _suits_steps(length, inner):
        yield "stepped", stepped
    else:
        yield "blocked", blocked
    yield "pairwise", pairwise


def _running_argmaxes(ops: Ops, row: Row) -> Formulas:
    xp = ops.xp

    def combine(left: Arrays, right: Arrays) -> Arrays:
        later = right[0] > left[0]
        return xp.where(later, right[0], left[0]), xp.where(later, right[1], left[1])

    def pairwise(inputs: Arrays, outputs: Arrays) -> Arrays:
        (x,) = inputs
        at = ops.count(x.shape[1], x).reshape(x.shape)
        return ops.scan_in_pairs(combine, [x, at], outputs)

    def blocked(inputs: Arrays, outputs: Arrays) -> Arrays:
        """Each block's results give way to the best before it, where that wins."""
        block = find_block(inputs[0].shape[1], BLOCK)
        x, *outs = (_reshape(array, -1, block, 1) for array in (*inputs, *outputs))
        best, at = ops.find_running_argmax(x, outs)
        starts = ops.count(x.shape[0], x).reshape(-1, 1, 1) * block
        leaders, which = ops.find_running_argmax(
            best[:, -1].reshape(1, -1, 1), [None, None]
        )
        places = (at[:, -1:] + starts)[which.reshape(-1)]
        before = xp.concatenate([x[:1, :1], leaders.reshape(-1, 1, 1)[:-1]])
        places = xp.concatenate([starts[:1], places[:-1]])
        return combine([before, places], [best, at + starts])

    yield "direct", lambda inputs, outputs: ops.find_running_argmax(inputs[0], outputs)
    yield "blocked", blocked
    yield "pairwise", pairwise


FAMILIES = {
    "add": _simple,
    "max": _simple,
    "recurrence": _recurrences,
    "running_argmax": _running_argmaxes,
}


def list_scans(ops: Ops, row: Row) -> Formulas:
    extents = _get_extents(row)

    def adapt(formula: Formula) -> Formula:
        def reshaped(inputs: Arrays, outputs: Arrays) -> Arrays:
            results = formula(
                [x.reshape(extents) for x in inputs],
                [_reshape(out, *extents) for out in outputs],
            )
            return [result.reshape(row.output_shape) for result in results]

        return reshaped

    for name, formula in FAMILIES[row.workload.operator.family](ops, row):
        yield name, adapt(formula)
