"""Checks and times a row's libraries and its floor, with sweep-bench."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .device import Device
from .libraries import REWRITES, Libraries, get_variants
from .results import Timing
from .rows import Row, format_shape
from .worker import Worker


@dataclass(frozen=True)
class Timer:
    tools: Path
    device: Device
    libraries: Libraries
    # How long to time each variant and plain kernel.
    seconds: float
    quick: bool
    checks: bool = True

    @cached_property
    def worker(self) -> Worker:
        # Between its turns, its threads must soon leave the cores to the peers.
        env = {"KMP_BLOCKTIME": "5"}
        options = ["--batch", f"--device={self.device.name}"]
        if self.device.backend != "host":
            options.append(f"--plain-kernels={self.libraries.plain_kernels}")
            # The floor's threads must not spin while a driver's need the cores.
            env["OMP_WAIT_POLICY"] = "passive"
        if not self.checks:
            options.append("--no-check")
        return Worker([self.tools / "sweep-bench", *options], env)

    def time(self, row: Row) -> Timing:
        """On uniform random inputs."""
        options = [f"--input={format_shape(shape)}" for shape in row.shapes]
        self._start(row, options, self.seconds)
        return self._read_timing(row)

    @contextmanager
    def take_turns(
        self,
        row: Row,
        inputs: Sequence[memoryview],
        expected: Sequence[memoryview],
        turns: int,
    ) -> Iterator[Callable[[], Timing]]:
        """Fills `expected` from the reference. A turn gives the figures so far."""

        def take_turn() -> Timing:
            self.worker.write(b"turn\n")
            return self._read_timing(row)

        # A strided row takes its outputs as arguments, whose values do not matter.
        written = list(expected) if row.workload.strided else []
        shapes = [*row.shapes, *[row.output_shape] * len(written)]
        options = [f"--input={format_shape(shape)}=0" for shape in shapes]
        if row.view:
            options.append("--layout=0={}:{},1".format(*row.get_view_layout()))
        try:
            self._start(row, [*options, "--turns"], self.seconds / turns)
            for values in (*inputs, *written):
                self.worker.write(values)
            self.worker.read_line()
            for values in expected:
                self.worker.read_into(values)
            yield take_turn
            self.worker.write(b"\n")
        except BaseException:
            self.worker.stop()
            raise

    def _get_paths(self, row: Row) -> dict[str, Path]:
        variants = get_variants(row).items()
        return {name: self.libraries.library(variant) for name, variant in variants}

    def _start(self, row: Row, options: list[str], seconds: float) -> None:
        options = [*options, f"--seconds={seconds}"]
        if row.host_time:
            options.append("--host-time")
        if row.host_time or self.quick:
            options.append("--max-copies=1")
        options += map(str, self._get_paths(row).values())
        self.worker.write(f"{shlex.join(options)}\n".encode())

    def _read_timing(self, row: Row) -> Timing:
        output, paths = json.loads(self.worker.read_line()), self._get_paths(row)
        whole = paths["whole"].read_bytes()
        return Timing(
            output["bytes"],
            dict(zip(paths, output["libraries_us"], strict=True)),
            output["floors_us"],
            [
                name
                for name, path in paths.items()
                if name in REWRITES and path.read_bytes() == whole
            ],
        )
