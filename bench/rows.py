"""The benchmark's rows, as data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

from . import operators
from .workload import Operator, Workload

Shape = tuple[int, ...]


def format_shape(shape: Shape) -> str:
    return "x".join(map(str, shape))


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

    @property
    def label(self) -> str:
        return f"{self.work} {format_shape(self.shapes[0])}"

    def shrink(self, limit: int) -> "Row":
        """Lowers the outer extent until the inputs take at most `limit` bytes."""
        size = sum(
            prod(shape) * int(element.lstrip("bfi")) // 8
            for shape, element in zip(
                self.shapes, self.workload.operator.inputs, strict=True
            )
        )
        outer = max(1, self.shapes[0][0] * limit // size)
        shapes = tuple((min(shape[0], outer), *shape[1:]) for shape in self.shapes)
        return replace(self, shapes=shapes)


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
        _lazy("host time per call", deviation, (64, 64), (1,)), host_time=True
    )


TABLE_A = (
    Row("sum, whole array", Workload(operators.SUM, 1, (0,)), ((2**28,),)),
    *_no_neutral_rows(),
    *_lazy_rows(),
)
