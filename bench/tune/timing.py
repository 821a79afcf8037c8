"""Checks and times a folder of candidates with sweep-bench."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..device import Device, find_device
from ..libraries import Libraries
from ..process import ToolError, show_progress
from ..rows import Row
from ..timer import Timer
from .candidates import BASELINE, Pack
from .verdict import Times, write_report

# Separate files load at separate addresses, as the candidates do.
BASELINES = ("whole", "second", "third")
QUICK_BYTES = 1 << 20
# So that a launch's fixed cost is small beside a class's time.
GPU_GROWTH = 4


@dataclass(frozen=True, kw_only=True)
class _CandidateTimer(Timer):
    paths: dict[str, Path]

    def _get_paths(self, row: Row) -> dict[str, Path]:
        return self.paths


def _fit(row: Row, device: Device, quick: bool) -> Row:
    if quick:
        return row.halve(QUICK_BYTES)
    if device.is_cpu:
        return row
    shape = list(row.shapes[0])
    shape[shape.index(max(shape))] *= GPU_GROWTH
    return replace(row, shapes=(tuple(shape),))


def run(
    tools: Path, device: str, folder: Path, plain_kernels: Path, quick: bool
) -> str:
    """Gives the report. A class that fails does not stop the rest."""
    pack, found = Pack.load(folder), find_device(tools, device)

    def time(row: Row, candidates: Sequence[str]) -> Times:
        with tempfile.TemporaryDirectory() as temporary:
            libraries = Libraries(Path(temporary))
            libraries.plain_kernels.symlink_to(plain_kernels.resolve())
            paths = {name: libraries.folder / f"{name}.so" for name in BASELINES}
            for path in paths.values():
                shutil.copy(pack.library(row.workload, BASELINE), path)
            paths |= {own: pack.library(row.workload, own) for own in candidates}
            seconds = 0.005 if quick else 0.4
            timer = _CandidateTimer(
                tools, found, libraries, seconds, quick, paths=paths
            )
            times = timer.time(row).variants_us
        return Times([times.pop(name) for name in BASELINES], times)

    classes: dict[Row, list[str]] = {}
    for grid, candidates in pack.candidates.items():
        for row in grid.classes:
            classes.setdefault(row, []).extend(candidates)
    results: dict[Row, Times | str] = {}
    for number, (row, candidates) in enumerate(classes.items(), 1):
        fitted = _fit(row, found, quick)
        show_progress(f"[{number}/{len(classes)}] {fitted.label}")
        try:
            results[row] = time(fitted, candidates)
        except ToolError as error:
            results[row] = str(error)

    title = f"Tuning {pack.target} on {found.name} ({found.description})."
    if quick:
        title += " Quick mode: the inputs stay in the cache, so keep no result."
    return f"{title}\n{write_report(pack, results)}"
