"""A folder of candidate tunings, compiled so that timing them needs no compiler."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ..process import ToolError, map_in_parallel, run, show_progress
from ..workload import Workload
from .grids import GRIDS, Grid

Tuning = dict[str, int]
# A candidate is named by the settings that it changes.
BASELINE = ""


def parse_tuning(text: str) -> Tuning:
    pairs = (setting.split("=") for setting in text.split(",") if setting)
    return {name: int(value) for name, value in pairs}


def format_tuning(tuning: Tuning) -> str:
    return ",".join(f"{name}={value}" for name, value in tuning.items())


@dataclass(frozen=True)
class Pack:
    folder: Path
    target: str
    present: Tuning
    candidates: dict[Grid, list[str]]

    def library(self, workload: Workload, candidate: str) -> Path:
        return self.folder / f"{workload.name}.{candidate or 'present'}.so"

    def save(self) -> None:
        manifest = {
            "target": self.target,
            "present": self.present,
            "candidates": [self.candidates.get(grid, []) for grid in GRIDS],
        }
        (self.folder / "candidates.json").write_text(json.dumps(manifest) + "\n")

    @staticmethod
    def load(folder: Path) -> "Pack":
        try:
            manifest = json.loads((folder / "candidates.json").read_text())
        except OSError as error:
            raise ToolError(
                f"{folder} holds no candidates: {error.strerror}"
            ) from error
        lists = zip(GRIDS, manifest["candidates"], strict=True)
        candidates = {grid: own for grid, own in lists if own}
        return Pack(folder, manifest["target"], manifest["present"], candidates)


def _vary(grid: Grid, present: Tuning) -> Iterator[str]:
    for factors in product(grid.factors, repeat=len(grid.settings)):
        values = zip(grid.settings, factors, strict=True)
        scaled = {name: round(present[name] * factor) for name, factor in values}
        if changes := {
            name: own for name, own in scaled.items() if own != present[name]
        }:
            yield format_tuning(changes)


def pack(tools: Path, target: str, folder: Path, only: Collection[str] = ()) -> None:
    """Compiles the candidates: all, or those of the grids with a setting in `only`."""

    def compile_with(candidate: str, *options: str | Path) -> str:
        tuning = [f"--tuning={candidate}"] * bool(candidate)
        return run([tools / "sweep-compile", f"--target={target}", *tuning, *options])

    def is_within_limits(candidate: str) -> bool:
        try:
            compile_with(candidate, "--print-tuning")
        except ToolError:
            return False
        return True

    present = parse_tuning(compile_with(BASELINE, "--print-tuning").strip())
    if unknown := set(only) - present.keys():
        raise ToolError(f"{target} has no '{min(unknown)}', only {', '.join(present)}")
    candidates = {
        grid: list(filter(is_within_limits, dict.fromkeys(_vary(grid, present))))
        for grid in GRIDS
        if present.keys() >= set(grid.settings)
        and set(only or present) & set(grid.settings)
    }
    builds = {
        (row.workload, candidate)
        for grid, own in candidates.items()
        for row in grid.classes
        for candidate in [BASELINE, *own]
    }
    folder.mkdir(parents=True, exist_ok=True)
    sources = {workload: folder / f"{workload.name}.mlir" for workload, _ in builds}
    for workload, source in sources.items():
        source.write_text(workload.to_mlir())
    # Tunings.def names a host by its CPU, as the header does.
    header = compile_with(BASELINE, min(sources.values()), "--emit=header")
    packed = Pack(
        folder, re.findall(r"for (\w+:\S+)\.", header)[0], present, candidates
    )

    def build(job: tuple[Workload, str]) -> None:
        workload, candidate = job
        output = packed.library(workload, candidate)
        compile_with(candidate, sources[workload], "--with-reference", "-o", output)

    show_progress(f"Compiling {len(builds)} candidate libraries for {target}")
    map_in_parallel(build, builds)
    packed.save()
