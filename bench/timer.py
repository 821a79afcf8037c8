"""Checks and times a row's libraries and its floor, with sweep-bench."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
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
        if row.host_time:
            options.append("--host-time")
        paths = self._get_paths(row)
        self._start(paths, options, self.seconds)
        return self._read_timing(paths)

    def take_turns(
        self,
        row: Row,
        inputs: Sequence[memoryview],
        expected: Sequence[memoryview],
        turns: int,
    ) -> AbstractContextManager[Callable[[], Timing]]:
        # A strided row takes its outputs as arguments, whose values do not matter.
        written = list(expected) if row.workload.strided else []
        shapes = [*row.shapes, *[row.output_shape] * len(written)]
        options = [f"--input={format_shape(shape)}=0" for shape in shapes]
        if row.view:
            options.append("--layout=0={}:{},1".format(*row.get_view_layout()))
        return self.take_turns_of(
            self._get_paths(row), options, [*inputs, *written], expected, turns
        )

    @contextmanager
    def take_turns_of(
        self,
        paths: Mapping[str, Path],
        options: Sequence[str],
        inputs: Sequence[memoryview],
        expected: Sequence[memoryview],
        turns: int,
    ) -> Iterator[Callable[[], Timing]]:
        """Fills `expected` from the reference. A turn gives the figures so far."""

        def take_turn() -> Timing:
            self.worker.write(b"turn\n")
            return self._read_timing(paths)

        try:
            self._start(paths, [*options, "--turns"], self.seconds / turns)
            for values in inputs:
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

    def _start(
        self, paths: Mapping[str, Path], options: list[str], seconds: float
    ) -> None:
        options = [*options, f"--seconds={seconds}"]
        if "--host-time" in options or self.quick:
            options.append("--max-copies=1")
        options += map(str, paths.values())
        self.worker.write(f"{shlex.join(options)}\n".encode())

    def _read_timing(self, paths: Mapping[str, Path]) -> Timing:
        output = json.loads(self.worker.read_line())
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
