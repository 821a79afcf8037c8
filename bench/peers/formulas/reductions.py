"""Ways to compute the reductions."""

from collections.abc import Callable, Iterator
from math import prod

from ...rows import Row
from ..problem import Array
from .ops import SHORT, Arrays, Formula, Ops, find_block

# Takes the inputs.
Reduction = Callable[..., Arrays]
Reductions = Iterator[tuple[str, Reduction]]

BLOCK = 4096


def _sums(ops: Ops, row: Row) -> Reductions:
    xp, shape, (dim,) = ops.xp, row.shapes[0], row.workload.dims
    whole = len(shape) == 1
    width = find_block(shape[0], BLOCK) if whole else shape[1]

    def blocked(x: Array) -> Arrays:
        if whole or dim == 1:
            rows = x.reshape(-1, width)
            (sums,) = ops.map_rows(lambda part: [ops.sum(part, 1)], rows)
        else:
            height = min(64, shape[0])
            end = shape[0] - shape[0] % height
            bands = x[:end].reshape(-1, height, width)
            (sums,) = ops.map_rows(lambda part: [ops.sum(part, 1)], bands)
            if end < shape[0]:
                sums = xp.concatenate([sums, x[end:]])
        return [ops.cast(sums if dim == 1 else ops.sum(sums, 0), x.dtype)]

    def product(x: Array) -> Arrays:
        if whole:
            rows = x.reshape(-1, width)
            return [ops.sum(rows @ xp.ones_like(rows[0]), 0)]
        return [x @ xp.ones_like(x[0]) if dim == 1 else xp.ones_like(x[:, 0]) @ x]

    if dim == 0 or ops.splits_rows:
        yield "blocked", blocked
    yield "direct", lambda x: [ops.cast(ops.sum(x, dim), x.dtype)]
    if row.workload.operator.inputs[0] in ("f32", "f64"):
        yield "product with ones", product


def _extrema(ops: Ops, row: Row) -> Reductions:
    xp, length = ops.xp, row.shapes[0][-1]
    least = row.workload.operator.family == "argmin"
    find, extreme = (xp.argmin, xp.amin) if least else (xp.argmax, xp.amax)
    width = find_block(length, BLOCK if len(row.shapes[0]) == 1 else 512)

    def blocked(x: Array) -> Arrays:
        """Only the winning block needs positions."""
        blocks = x.reshape(-1, width)
        (extremes,) = ops.map_rows(lambda part: [extreme(part, 1)], blocks)
        block = find(extremes.reshape(-1, length // width), 1)
        winners = blocks[block + ops.count(block.shape[0], x) * (length // width)]
        return [(block * width + find(winners, 1)).reshape(row.output_shape)]

    def unrolled(x: Array) -> Arrays:
        best, at = x[:, 0], 0
        for i in range(1, length):
            better = x[:, i] < best if least else x[:, i] > best
            best, at = xp.where(better, x[:, i], best), xp.where(better, i, at)
        return [ops.cast(at, xp.int64)]

    def direct(x: Array) -> Arrays:
        return [find(x, -1)]

    if length <= SHORT:
        yield "unrolled", lambda x: ops.map_rows(unrolled, x)
    else:
        yield "blocked", blocked
    yield "direct", lambda x: direct(x) if x.ndim == 1 else ops.map_rows(direct, x)


def _moments(ops: Ops, row: Row) -> Reductions:
    """Dimension 1 is kept."""
    shape, dims = row.shapes[0], row.workload.dims
    channels, inner = shape[1], prod(shape[2:])
    count = prod(shape) // channels
    # With no inner extent, several rows side by side make a long one.
    side = find_block(shape[0], 512)
    depth = find_block(shape[0] // side, 64)

    def cut(x: Array) -> tuple[Array, int]:
        """Also gives the axis whose reduction leaves rows of channels."""
        if inner > 1:
            return x.reshape(-1, channels, inner), 2
        return x.reshape(-1, depth, side * channels), 1

    def gather(partials: Array) -> Array:
        by_place = ops.sum(partials, 0)
        return ops.sum(by_place.reshape(-1, channels), 0)

    def raw(x: Array) -> Arrays:
        blocks, axis = cut(x)
        sums, squares = ops.map_rows(
            lambda part: [ops.sum(part, axis), ops.sum(part * part, axis)], blocks
        )
        mean = gather(sums) / count
        return mean, gather(squares) / count - mean * mean

    def blocked(x: Array) -> Arrays:
        blocks, axis = cut(x)
        means, variances = ops.map_rows(
            lambda part: ops.get_moments(part, (axis,)), blocks
        )
        share = blocks.shape[axis] / count
        mean = gather(means) * share
        spread = (means.reshape(-1, channels) - mean).reshape(means.shape)
        return mean, gather(variances + spread * spread) * share

    yield "sums of x and x^2", raw
    yield "blocked", blocked
    yield "direct", lambda x: ops.get_moments(x, dims)


def _matrix_products(ops: Ops, row: Row) -> Reductions:
    def fold(*entries: Array, until: int = 1) -> Arrays:
        """Along axis 1, whose extent is a power of two."""
        while entries[0].shape[1] > until:
            a, b, c, d = (x[:, 0::2] for x in entries)
            e, f, g, h = (x[:, 1::2] for x in entries)
            entries = (a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h)
        return entries

    def pairwise(*entries: Array) -> Arrays:
        if ops.splits_rows:
            blocks = [x.reshape(-1, BLOCK) for x in entries]
            entries = (*ops.map_rows(lambda *part: fold(*part, until=64), *blocks),)
        return [x.reshape(()) for x in fold(*(x.reshape(1, -1) for x in entries))]

    yield "pairwise", pairwise


def _weighted_sums(ops: Ops, row: Row) -> Reductions:
    xp = ops.xp

    def by_columns(x: Array, a: Array, b: Array) -> Arrays:
        """Each j is a row, so that they can be shared out."""
        return ops.map_rows(
            lambda xs, bs: [ops.sum(xp.einsum("jik,ik->jk", xs, a[:, 0]) * bs, 1)],
            xp.moveaxis(x, 1, 0),
            b[0],
        )

    def by_products(x: Array, a: Array, b: Array) -> Arrays:
        (sums,) = ops.map_rows(
            lambda xs, weights: [(xs * b) @ xp.moveaxis(weights, 1, 2)], x, a
        )
        return [ops.sum(sums, (0, 2))]

    yield "direct", lambda x, a, b: [ops.sum(x * a * b, (0, 2))]
    yield "factored", lambda x, a, b: [ops.sum(ops.sum(x * a, 0) * b[0], 1)]
    yield "einsum", by_columns
    yield "matrix products", by_products


FAMILIES = {
    "add": _sums,
    "argmax": _extrema,
    "argmin": _extrema,
    "welford": _moments,
    "matrix_product": _matrix_products,
    "weighted": _weighted_sums,
}


def list_reductions(ops: Ops, row: Row) -> Iterator[tuple[str, Formula]]:
    """Their results come from the library's allocator, which reuses memory."""

    def adapt(reduction: Reduction) -> Formula:
        return lambda inputs, _: reduction(*inputs)

    for name, reduction in FAMILIES[row.workload.operator.family](ops, row):
        yield name, adapt(reduction)
