"""Finds the kernels that Sweep runs for a row."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..peers.cub.library import get_strides
from ..process import ToolError, map_in_parallel, run
from ..rows import Row, Shape
from ..workload import Workload
from .figures import CHIPS, Launch, describe_element
from .hot_path import Element
from .listing import list_symbols, read_kernels


def _write_static(row: Row) -> str:
    """The row's function, with its extents and strides in the types."""
    workload = replace(row.workload, strided=True)
    shapes: dict[str, Shape] = {f"%in{i}": own for i, own in enumerate(row.shapes)}
    shapes |= {
        f"%out{i}": row.output_shape for i in range(len(workload.operator.outputs))
    }
    elements = [*workload.operator.inputs, *workload.operator.outputs]
    types = {
        name: "x".join([*map(str, shape), element])
        for (name, shape), element in zip(shapes.items(), elements, strict=True)
    }
    if row.view:
        types["%in0"] += f", strided<{get_strides(row)}, offset: {row.view[0]}>"
    # The signature and then the op list each operand's type, in one order.
    pending = iter([*types.values()] * 2)
    return re.sub(
        r"memref<.*?>>", lambda _: f"memref<{next(pending)}>", workload.to_mlir()
    )


def _search(pattern: str, text: str) -> re.Match[str]:
    if match := re.search(pattern, text):
        return match
    raise ToolError(f"sweep-compile printed nothing like '{pattern}':\n{text}")


@dataclass(frozen=True)
class Compiler:
    tools: Path
    target: str
    tuning: Sequence[str]

    def _run(self, *options: str | Path) -> str:
        tuning = [f"--tuning={settings}" for settings in self.tuning]
        target = f"--target={self.target}"
        return run([self.tools / "sweep-compile", target, *tuning, *options])

    def get_tuning(self) -> str:
        return self._run("--print-tuning").strip()

    def find_launches(self, rows: Sequence[Row]) -> dict[Row, list[Launch]]:
        def inspect(workload: Workload) -> dict[Row, list[Launch]]:
            with tempfile.TemporaryDirectory() as folder:
                source, cubin = Path(folder, "op.mlir"), Path(folder, "op.cubin")
                source.write_text(workload.to_mlir())
                self._run(source, "--emit=binary", "-o", cubin)
                tiles = self._run(source, "--emit=plan")
                launches = {}
                for row in (row for row in rows if row.workload == workload):
                    source.write_text(_write_static(row))
                    plan = self._run(source, "--emit=plan")
                    launches[row] = self._read(row, cubin, plan, tiles)
                return launches

        found = map_in_parallel(inspect, dict.fromkeys(row.workload for row in rows))
        return {row: own for part in found for row, own in part.items()}

    def _read(self, row: Row, cubin: Path, plan: str, tiles: str) -> list[Launch]:
        """`plan` is the static function's, and `tiles` the dynamic one's."""
        name = _search(r"kernel (\w+):", plan)[1]
        blocks, chunks = map(int, _search(r"grid: (\d+) blocks x (\d+)", plan).groups())
        loads = _search(rf"kernel {name}: (\d+) loads of (\d+) elements", tiles)
        tile = int(loads[1]) * int(loads[2])
        threads = int(_search(r"group-size=(\d+)", self.get_tuning())[1])

        symbols = list_symbols(cubin)
        # Another kernel's name may end in this one's.
        main = min((own for own in symbols if own.endswith(f"_{name}")), key=len)
        passes = [own for own in symbols if chunks > 1 and own.startswith(f"{main}_")]
        kernels = read_kernels(cubin, [main, *passes])

        def describe(symbol: str, element: Element) -> Launch:
            title, groups = name + symbol.removeprefix(main), blocks * chunks
            chip, kernel = CHIPS[self.target], kernels[symbol]
            return Launch(row, chip, title, kernel, groups, threads, element, tile)

        element = describe_element(row)
        others = (describe(symbol, replace(element, stored=0)) for symbol in passes)
        # A split fold's other kernels matter if they too read the input.
        return [
            describe(main, element),
            *(own for own in others if own.path and own.path.elements >= tile),
        ]
