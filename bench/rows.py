"""The benchmark's rows, as data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

from . import operators
from .workload import Operator, Workload

Shape = tuple[int, ...]


def format_shape(shape: Shape) -> str:
    return "x".join(map(str, shape))


def count_bytes(element: str) -> int:
    return int(element.lstrip("bfi")) // 8


@dataclass(frozen=True)
class Comparison:
    """Runs on the row's own buffers, so it takes the first few of its inputs."""

    label: str
    workload: Workload


@dataclass(frozen=True)
class Row:
    work: str
    workload: Workload
    # One for each input. The first is the whole iteration space.
    shapes: tuple[Shape, ...]
    comparison: Comparison | None = None
    # Times the caller's side only, against an empty launch.
    host_time: bool = False
    # Names the computation, whatever its shape, for the peers.
    key: str = ""
    # The first input is a view: its offset, and its pitch's excess over a row.
    view: tuple[int, int] | None = None

    @property
    def label(self) -> str:
        return f"{self.work} {format_shape(self.shapes[0])}"

    @property
    def output_shape(self) -> Shape:
        return tuple(self.shapes[0][dim] for dim in self.workload.output_dims)

    @property
    def input_bytes(self) -> int:
        inputs = zip(self.shapes, self.workload.operator.inputs, strict=True)
        return sum(prod(shape) * count_bytes(element) for shape, element in inputs)

    @property
    def output_bytes(self) -> int:
        outputs = self.workload.operator.outputs
        return prod(self.output_shape) * sum(map(count_bytes, outputs))

    def get_view_layout(self) -> tuple[int, int]:
        """The offset and the pitch of a first input of rank 2, in elements."""
        offset, excess = self.view or (0, 0)
        return offset, self.shapes[0][1] + excess

    def shrink(self, limit: int) -> "Row":
        """Lowers the outer extent until the inputs take at most `limit` bytes."""
        outer = max(1, self.shapes[0][0] * limit // self.input_bytes)
        shapes = tuple((min(shape[0], outer), *shape[1:]) for shape in self.shapes)
        return replace(self, shapes=shapes)

    def halve(self, limit: int) -> "Row":
        """Halves the longest extent until the inputs take at most `limit` bytes."""
        if self.input_bytes <= limit:
            return self
        longest = max(self.shapes[0])
        dim, half = self.shapes[0].index(longest), (longest + 1) // 2
        # An extent that suited vectors still does.
        if longest % 4 == 0 and half > 4:
            half -= half % 4
        shapes = tuple(
            (*shape[:dim], min(shape[dim], half), *shape[dim + 1 :])
            for shape in self.shapes
        )
        return replace(self, shapes=shapes).halve(limit)


def _no_neutral(work: str, workload: Workload, shape: Shape) -> Row:
    fields = len(workload.operator.fields)
    neutral = operators.with_neutral(
        workload.operator, *[operators.MINUS_INFINITY] * fields
    )
    comparison = Comparison("neutral", replace(workload, operator=neutral))
    return Row(work, workload, (shape,) * fields, comparison)


def _lazy(work: str, operator: Operator, shape: Shape, dims: tuple[int, ...]) -> Row:
    """The second input holds one value for each innermost row."""
    rank = len(shape)
    plain = Workload(operators.sum_of_squares(operator.inputs[0]), rank, dims)
    return Row(
        work,
        Workload(operator, rank, dims, extruded=((1, rank - 1),)),
        (shape, (*shape[:-1], 1)),
        Comparison("x^2", plain),
    )


def _no_neutral_rows() -> Iterator[Row]:
    for work, rank, dim, scan in [
        ("max, whole array", 1, 0, False),
        ("max along dim 0", 2, 0, False),
        ("max along dim 1", 2, 1, False),
        ("max scan", 1, 0, True),
        ("max scan along dim 1", 2, 1, True),
    ]:
        for side in (100, 1000, 10000):
            shape = (side, side) if rank == 2 else (side * side,)
            yield _no_neutral(work, Workload(operators.MAX, rank, (dim,), scan), shape)
    yield _no_neutral(
        "pair (max, max)", Workload(operators.MAX_PAIR, 1, (0,)), (10**7,)
    )
    yield Row(
        "max scan along dim 0",
        Workload(operators.MAX, 2, (0,), scan=True),
        ((10**7, 8),),
    )


def _lazy_rows() -> Iterator[Row]:
    for element in ("f32", "bf16"):
        for shape in [(8, 1024, 768), (8192, 768), (8192, 50304)]:
            work = f"(x - mean)^2 along the last dim, {element}"
            yield _lazy(
                work, operators.squared_deviation(element), shape, (len(shape) - 1,)
            )
    deviation = operators.squared_deviation("f32")
    row = _lazy("(x - mean)^2, a dynamic extent of 1", deviation, (8192, 768), (1,))
    yield replace(row, workload=replace(row.workload, extruded=()))
    yield _lazy(
        "exp(x - m) along the last dim", operators.SUM_OF_EXP, (8192, 50304), (1,)
    )
    yield _lazy("(x - mean)^2, whole array", deviation, (8, 1024, 768), (0, 1, 2))
    yield replace(
        _lazy("host time per call, lazy", deviation, (64, 64), (1,)), host_time=True
    )


TABLE_A = (
    Row("sum, whole array", Workload(operators.SUM, 1, (0,)), ((2**28,),)),
    *_no_neutral_rows(),
    *_lazy_rows(),
    Row(
        "host time per call, sum",
        Workload(operators.SUM, 1, (0,)),
        ((64,),),
        host_time=True,
    ),
)


def _row(
    key: str,
    work: str,
    operator: Operator,
    shape: Shape,
    dims: tuple[int, ...],
    *,
    scan: bool = False,
) -> Row:
    workload = Workload(operator, len(shape), dims, scan)
    return Row(work, workload, (shape,) * len(operator.inputs), key=key)


def _sum(element: str) -> Operator:
    return operators.fieldwise("addi" if element[0] == "i" else "addf", element)


def _plain_rows() -> Iterator[Row]:
    for element in ("f32", "f64", "i32", "bf16"):
        work = f"sum, whole array, {element}"
        yield _row(f"sum_{element}", work, _sum(element), (2**28,), (0,))
    for key, dim in [("row_sum", 1), ("column_sum", 0)]:
        yield _row(key, f"sum along dim {dim}", operators.SUM, (16384, 16384), (dim,))
    for key, work, shape in [
        ("argmax", "argmax, whole array", (2**28,)),
        ("row_argmax", "argmax along dim 1", (8192, 32768)),
    ]:
        dim = len(shape) - 1
        yield _row(
            key, work, operators.extremum_at("argmax", "ogt", dim), shape, (dim,)
        )
    for element in ("f32", "i32", "i64"):
        work = f"inclusive sum, {element}"
        yield _row(f"scan_{element}", work, _sum(element), (2**28,), (0,), scan=True)


def _hard_scans() -> Iterator[Row]:
    def scan(key: str, work: str, operator: Operator, shape: Shape, dim: int) -> Row:
        return _row(key, work, operator, shape, (dim,), scan=True)

    total = operators.SUM
    for shape in [(10**7, 8), (2**20, 100), (16384, 16384)]:
        yield scan("column_scan", "sum scan along dim 0", total, shape, 0)
    for shape in [(4, 2**26), (2**24, 7)]:
        yield scan("row_scan", "sum scan along dim 1", total, shape, 1)
    yield scan("middle_scan", "sum scan along dim 1", total, (64, 4096, 1000), 1)
    row = scan(
        "reverse_scan",
        "reverse exclusive sum scan along dim 1",
        operators.with_neutral(total, "0.0"),
        (4096, 50257),
        1,
    )
    yield replace(row, workload=replace(row.workload, flags=("reverse", "exclusive")))
    maximum = operators.fieldwise("maxsi", "i8")
    yield scan("max_scan_i8", "max scan, i8", maximum, (2**29,), 0)
    for element in ("f16", "bf16"):
        yield scan(
            f"scan_{element}", f"sum scan, {element}", _sum(element), (2**29,), 0
        )
    work, recurrence = "linear recurrence along dim 1", operators.RECURRENCE
    yield scan("row_recurrence", work, recurrence, (8, 2**24), 1)
    yield scan("middle_recurrence", work, recurrence, (16, 4096, 2048), 1)
    argmax = operators.extremum_at("running_argmax", "ogt", 0, keeps_value=True)
    yield scan("running_argmax", "running argmax", argmax, (2**27,), 0)


def _hard_reductions() -> Iterator[Row]:
    work = "product of 2x2 matrices"
    yield _row("matrix_product", work, operators.MATRIX_PRODUCT, (2**26,), (0,))
    work = "Welford along dim 0"
    yield _row("column_welford", work, operators.WELFORD, (2**24, 3), (0,))
    work = "Welford along dims 0, 2, 3"
    yield _row("channel_welford", work, operators.WELFORD, (256, 64, 56, 56), (0, 2, 3))
    argmin = operators.extremum_at("argmin", "olt", 1)
    yield _row("row_argmin", "argmin along dim 1", argmin, (2**25, 5), (1,))
    yield Row(
        "sum along dim 0 of an odd view",
        Workload(operators.SUM, 2, (0,), strided=True),
        ((8191, 8191),),
        key="view_sum",
        view=(1, 2),
    )
    yield Row(
        "sum of a * b * x along dims 0, 2",
        Workload(operators.WEIGHTED_SUM, 3, (0, 2), extruded=((1, 1), (2, 0))),
        ((512, 300, 1000), (512, 1, 1000), (1, 300, 1000)),
        key="weighted_sum",
    )


TABLE_B = tuple(_plain_rows())
TABLE_C = (
    *_hard_scans(),
    *_hard_reductions(),
    *(
        _row("scan_f32", "repeatable sum scan", operators.SUM, (size,), (0,), scan=True)
        for size in (2**16, 2**20)
    ),
)

TABLES = {"A": TABLE_A, "B": TABLE_B, "C": TABLE_C}
