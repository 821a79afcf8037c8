"""A problem's arrays on a device, for the peers that take only their addresses."""

from collections.abc import Callable, Sequence

from .peer import POISON
from .problem import DTYPES, Array, Problem


class RawArrays:
    def __init__(self, problem: Problem, upload: Callable[[Array], Array]) -> None:
        def place(arrays: Sequence[Array]) -> list[Array]:
            narrow = DTYPES["f16"], DTYPES["bf16"]
            return [upload(x.view("u2") if x.dtype in narrow else x) for x in arrays]

        blank = problem.allocate_outputs()
        # One list for each copy. Floats of 16 bits are unsigned integers.
        self.inputs = list(map(place, problem.rotate()))
        self.outputs = [place(blank) for _ in self.inputs]
        # The outputs as a call gives them: each with its real type.
        self.results = [
            [(buffer, x.dtype) for buffer, x in zip(buffers, blank, strict=True)]
            for buffers in self.outputs
        ]

    def spoil_outputs(self) -> None:
        for buffers in self.outputs:
            for buffer in buffers:
                buffer.fill(POISON)
