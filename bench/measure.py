"""Measures rows with sweep-bench."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .device import Device
from .libraries import REWRITES, Libraries, get_variants
from .process import ToolError, run, show_progress
from .rows import Row, format_shape

CPU_INPUT_BYTES = 512 << 20
QUICK_INPUT_BYTES = 4 << 20


@dataclass(frozen=True)
class Timing:
    bytes_moved: int
    # By the names of `get_variants`.
    variants_us: dict[str, float]
    # By plain kernel: the time that the row's bytes take at its bandwidth.
    floors_us: dict[str, float]
    # The rewrites that leave the library the same, byte for byte.
    idle_rewrites: list[str]

    @property
    def time_us(self) -> float:
        return self.variants_us["whole"]

    @property
    def floor_us(self) -> float:
        return min(self.floors_us.values())

    @property
    def efficiency(self) -> float:
        return self.floor_us / self.time_us


@dataclass(frozen=True)
class Result:
    row: Row
    # Or why the row failed.
    timing: Timing | str


@dataclass(frozen=True)
class Bench:
    tools: Path
    device: Device
    libraries: Libraries
    # How long to time each variant and plain kernel.
    seconds: float
    quick: bool

    def measure(self, rows: Sequence[Row]) -> list[Result]:
        """A row that fails does not stop the rest."""
        results = []
        for number, row in enumerate(map(self._fit, rows), 1):
            timing: Timing | str
            try:
                timing = self._time(row)
                summary = (
                    f"{timing.time_us:.2f} us, {timing.efficiency:.0%} of the floor"
                )
            except ToolError as error:
                timing = summary = str(error)
            show_progress(f"[{number}/{len(rows)}] {row.label}: {summary}")
            results.append(Result(row, timing))
        return results

    def _fit(self, row: Row) -> Row:
        if self.quick:
            return row.shrink(QUICK_INPUT_BYTES)
        return row.shrink(CPU_INPUT_BYTES) if self.device.is_cpu else row

    def _time(self, row: Row) -> Timing:
        paths = {
            name: self.libraries.library(variant)
            for name, variant in get_variants(row).items()
        }
        options = [f"--device={self.device.name}", f"--seconds={self.seconds}"]
        options += [f"--input={format_shape(shape)}" for shape in row.shapes]
        if row.host_time:
            options.append("--host-time")
        if row.host_time or self.quick:
            options.append("--max-copies=1")
        env = {}
        if self.device.backend != "host":
            options.append(f"--plain-kernels={self.libraries.plain_kernels}")
            # The floor's threads must not spin while a driver's need the cores.
            env["OMP_WAIT_POLICY"] = "passive"

        output = json.loads(
            run([self.tools / "sweep-bench", *options, *paths.values()], env)
        )
        whole = paths["whole"].read_bytes()
        return Timing(
            output["bytes"],
            dict(zip(paths, output["libraries_us"], strict=True)),
            output["floors_us"],
            [rewrite for rewrite in REWRITES if paths[rewrite].read_bytes() == whole],
        )
