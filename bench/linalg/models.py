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

    def get_input_shapes(self, rows: int, columns: int) -> list[tuple[int, ...]]:
        arguments = re.findall(r"%\w+: tensor<([\dx]+)x", self.to_mlir(rows, columns))
        return [tuple(map(int, shape.split("x"))) for shape in arguments]


MODELS = [Model(path.stem) for path in sorted(SOURCES.glob("*.mlir"))]
