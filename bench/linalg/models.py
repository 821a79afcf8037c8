"""Functions over the rows of a matrix, as front ends write them."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import Template

SOURCES = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Model:
    """A file of `models/`, where $M, $N and $T are its extents and type."""

    name: str

    def to_mlir(self, rows: int, columns: int, element: str = "f32") -> str:
        template = Template((SOURCES / f"{self.name}.mlir").read_text())
        return template.substitute(M=rows, N=columns, T=element)

    def get_types(self, rows: int, columns: int) -> list[tuple[tuple[int, ...], str]]:
        """The shape and element type of each argument, and then of the result."""
        text = self.to_mlir(rows, columns).partition("func.func")[2].splitlines()[0]
        return [
            (tuple(map(int, shape.split("x"))), element)
            for shape, element in re.findall(r"tensor<([\dx]+)x(\w+)>", text)
        ]


MODELS = [
    Model(f"{dialect}_{work}")
    for work in ("sum", "argmax", "variance", "softmax", "layer_norm")
    for dialect in ("linalg", "tosa")
]
# The one op that fusion should make of a model.
HAND_WRITTEN = {"linalg_variance": Model("sweep_variance")}
