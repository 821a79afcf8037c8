"""What is tried, and the shapes that judge it."""

from dataclasses import dataclass

from .. import operators
from ..rows import Row, Shape
from ..workload import Workload


def _sum(work: str, shape: Shape, dim: int, *, scan: bool = False) -> Row:
    return Row(work, Workload(operators.SUM, 2, (dim,), scan), (shape,))


# None is a shape of the tables, so that tuning does not fit the benchmark.
_REDUCES = (
    _sum("sum, long rows", (3, 7_000_000), 1),
    _sum("sum, rows", (3_500, 6_000), 1),
    _sum("sum, columns", (7_000, 3_000), 0),
)
_CHAINED = (
    _sum("scan, a long row", (1, 21_000_000), 1, scan=True),
    _sum("scan, few columns", (1_300_000, 16), 0, scan=True),
)
_SCANS = (*_CHAINED, _sum("scan, rows", (3_500, 6_000), 1, scan=True))
_UNALIGNED = (
    _sum("sum, short odd rows", (1_900_000, 11), 1),
    _sum("sum, odd columns", (7_000, 3_001), 0),
    _sum("scan, odd rows", (3_500, 6_001), 1, scan=True),
)
_SMALL = (
    _sum("sum, small", (60, 1_000), 1),
    _sum("scan, small", (150, 1_000), 1, scan=True),
)
_MEDIUM = tuple(
    _sum("scan, medium", (rows, 2_000), 1, scan=True) for rows in (700, 3_000)
)


@dataclass(frozen=True)
class Grid:
    """Settings that are tried in every combination, with all others unchanged."""

    settings: tuple[str, ...]
    classes: tuple[Row, ...]
    # Of the present value.
    factors: tuple[float, ...] = (0.5, 1, 2)


# A target takes those grids whose settings it has.
GRIDS = (
    Grid(("reduce-loads",), _REDUCES),
    Grid(("scan-loads",), _SCANS),
    Grid(("scalar-loads",), _UNALIGNED),
    Grid(("group-size", "resident-groups"), _REDUCES + _SCANS + _UNALIGNED),
    Grid(("min-groups-per-unit",), _REDUCES + _SCANS + _UNALIGNED, (0.5, 1.5, 2)),
    Grid(("prefetch-bytes",), _REDUCES + _SCANS),
    Grid(("group-bytes",), _SMALL, (0.25, 0.5, 2, 4)),
    Grid(("chain-bytes",), _CHAINED),
    Grid(("stream-bytes",), _MEDIUM, (0.25, 4)),
)
