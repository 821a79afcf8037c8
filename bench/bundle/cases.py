"""The calls that the bundle compares with the serial reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .. import operators
from ..rows import Shape, format_shape
from ..workload import Operator, Workload


@dataclass(frozen=True)
class Layout:
    """Places arrays of any shape; distances are in elements."""

    # Makes the first dimension the innermost, and keeps the others in order.
    transposed: bool = False
    offset: int = 0
    # The innermost stride, and the gap after each innermost row.
    step: int = 1
    gap: int = 0

    def format(self, shape: Shape) -> str:
        inner_first = list(reversed(range(len(shape))))
        if self.transposed:
            inner_first.insert(0, inner_first.pop())
        strides, stride = {}, self.step
        for dim in inner_first:
            strides[dim] = stride
            stride = abs(stride) * shape[dim] + self.gap
        return (
            f"{self.offset}:{','.join(str(strides[dim]) for dim in range(len(shape)))}"
        )


@dataclass(frozen=True)
class Case:
    workload: Workload
    shape: Shape
    # Of every argument. Only a strided workload takes one.
    layout: Layout | None = None
    # The range of the random values, as LOW:HIGH.
    values: str | None = None

    def get_arguments(self) -> list[str]:
        """For sweep-run."""
        workload = self.workload
        shapes = [
            tuple(
                1 if (i, dim) in workload.extruded else n
                for dim, n in enumerate(self.shape)
            )
            for i in range(len(workload.operator.inputs))
        ]
        if workload.strided:
            output = tuple(self.shape[dim] for dim in workload.output_dims)
            shapes += [output] * len(workload.operator.fields)
        arguments = [f"--input={format_shape(shape)}" for shape in shapes]
        if self.layout:
            arguments += [
                f"--layout={i}={self.layout.format(s)}" for i, s in enumerate(shapes)
            ]
        if self.values:
            arguments.append(f"--range={self.values}")
        return arguments


# Each side of a vector, a subgroup, a workgroup, a tile, and the most tiles
# before a fold is split into chunks; then many chunks.
LENGTHS = (1, 3, 4, 31, 33, 255, 257, 4095, 4096, 4097, 16384, 16400, 300001, 2**22 + 5)

# Short, long and few long slices. Multiples of 16 let every type use vectors.
MATRICES = ((5003, 7), (1008, 48), (33, 1031), (16, 20000), (3, 100003))

LAYOUTS = (
    Layout(),
    Layout(transposed=True),
    Layout(offset=1),
    Layout(gap=3),
    Layout(step=-1),
    Layout(transposed=True, step=2),
)

NESTED_SHAPES = ((16, 5, 48), (16, 37, 528), (528, 7, 16))
# A gap keeps the two folded dimensions from merging.
NESTED_LAYOUTS = (*LAYOUTS, Layout(gap=16), Layout(transposed=True, gap=16))

SUM_I32 = operators.with_neutral(operators.fieldwise("addi", "i32"), "0")
OPERATORS = (
    operators.SUM,
    SUM_I32,
    operators.MAX,
    operators.AFFINE,
    operators.ARGMAX,
    operators.fieldwise("addi", "i8", "i64"),
    operators.fieldwise("addi", "i128"),
    operators.fieldwise("addi", "i8"),
    operators.fieldwise("xori", "i1"),
    operators.fieldwise("addf", "bf16"),
    operators.fieldwise("maximumf", "f16"),
)


def _along_rows(operator: Operator, scan: bool, *flags: str) -> Workload:
    return Workload(operator, 2, (1,), scan, flags, strided=True)


def _cross(
    workload: Workload,
    shapes: Sequence[Shape],
    layouts: Sequence[Layout | None] = (None,),
) -> list[Case]:
    return [Case(workload, shape, layout) for shape in shapes for layout in layouts]


def _cover(workload: Workload) -> list[Case]:
    return [
        *_cross(workload, [(1, length) for length in LENGTHS]),
        *_cross(workload, MATRICES, LAYOUTS),
    ]


def _list_cases() -> Iterator[Case]:
    for scan in (False, True):
        for operator in OPERATORS:
            yield from _cover(_along_rows(operator, scan))
        for case in _cover(_along_rows(operators.POSITIVE_SUM, scan)):
            yield replace(case, values="1:1000")
    # So many descriptors that a launch must clear them.
    yield Case(_along_rows(SUM_I32, True), (1, 2**24))
    yield from _cover(_along_rows(operators.AFFINE, True, "reverse"))
    yield from _cover(_along_rows(SUM_I32, True, "exclusive"))
    for operator in (
        operators.SUM,
        operators.AFFINE,
        operators.fieldwise("addi", "i8", "i64"),
    ):
        workload = Workload(operator, 3, (1, 2), strided=True)
        yield from _cross(workload, NESTED_SHAPES, NESTED_LAYOUTS)
    for dims in [(2,), (0,), (0, 2), (0, 1, 2)]:
        workload = Workload(
            operators.squared_deviation("f32"), 3, dims, extruded=((1, 2),)
        )
        yield from _cross(workload, [*NESTED_SHAPES, (3, 5, 7)])


CASES = tuple(_list_cases())

# Each must report that an assertion failed.
FAULTS = tuple(
    Case(_along_rows(operators.POSITIVE_SUM, scan), (1, 300001), values="0:1000")
    for scan in (False, True)
)
