"""Checks and times a row's libraries and its floor, with sweep-bench."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .device import Device
from .libraries import REWRITES, Libraries, get_variants
from .process import Command, describe_exit, run
from .results import Timing
from .rows import Row, format_shape


@dataclass(frozen=True)
class Turns:
    """A sweep-bench that waits between its turns."""

    pid: int
    # Gives the figures of all turns so far.
    take_turn: Callable[[], Timing]


@dataclass(frozen=True)
class Timer:
    tools: Path
    device: Device
    libraries: Libraries
    # How long to time each variant and plain kernel.
    seconds: float
    quick: bool
    checks: bool = True

    def time(self, row: Row) -> Timing:
        """On uniform random inputs."""
        inputs = [format_shape(shape) for shape in row.shapes]
        return self._parse(row, run(self._get_command(row, inputs), self._env))

    @contextmanager
    def start(
        self, row: Row, inputs: Sequence[Path], expected: Sequence[Path]
    ) -> Iterator[Turns]:
        """Once started, it has read `inputs` and saved the reference in `expected`."""
        command = [*self._get_command(row, inputs), "--turns"]
        command += [f"--expected={path}" for path in expected]
        with (
            tempfile.TemporaryFile("w+") as errors,
            subprocess.Popen(
                command,
                env=os.environ | self._env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            ) as process,
        ):

            def read() -> str:
                assert process.stdout
                if line := process.stdout.readline():
                    return str(line)
                status = process.wait()
                errors.seek(0)
                raise describe_exit(command, status, errors.read())

            def take_turn() -> Timing:
                print(file=process.stdin, flush=True)
                return self._parse(row, read())

            read()
            yield Turns(process.pid, take_turn)

    @property
    def _env(self) -> dict[str, str]:
        # The floor's threads must not spin while a driver's need the cores.
        return {} if self.device.backend == "host" else {"OMP_WAIT_POLICY": "passive"}

    def _get_paths(self, row: Row) -> dict[str, Path]:
        variants = get_variants(row).items()
        return {name: self.libraries.library(variant) for name, variant in variants}

    def _get_command(self, row: Row, inputs: Sequence[str | Path]) -> Command:
        options = [f"--device={self.device.name}", f"--seconds={self.seconds}"]
        options += [f"--input={source}" for source in inputs]
        if row.workload.strided:
            outputs = row.workload.operator.outputs
            options += [f"--input={format_shape(row.output_shape)}"] * len(outputs)
        if row.view:
            options.append("--layout=0={}:{},1".format(*row.get_view_layout()))
        if row.host_time:
            options.append("--host-time")
        if row.host_time or self.quick:
            options.append("--max-copies=1")
        if not self.checks:
            options.append("--no-check")
        if self.device.backend != "host":
            options.append(f"--plain-kernels={self.libraries.plain_kernels}")
        return [self.tools / "sweep-bench", *options, *self._get_paths(row).values()]

    def _parse(self, row: Row, text: str) -> Timing:
        output, paths = json.loads(text), self._get_paths(row)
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
