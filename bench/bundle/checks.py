"""Runs the bundle's cases, plainly or under a sanitizer."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..device import Device
from ..libraries import Libraries, Variant
from ..process import Command, map_in_parallel, show_progress
from ..workload import Workload
from .cases import Case

PASSED = "check: passed"
FAULTED = "an assertion failed"


@dataclass(frozen=True)
class Checker:
    tools: Path
    device: Device
    libraries: Libraries

    def check(
        self,
        cases: Sequence[Case],
        log: TextIO,
        wrapper: Command = (),
        faults: bool = False,
    ) -> int:
        """Gives the number of libraries that fail. With `faults`, each case must fault.

        Each library gets one process, so that a crash spoils only its own cases.
        """

        def check_library(workload: Workload) -> bool:
            lines = [
                " ".join(case.get_arguments())
                for case in cases
                if case.workload == workload
            ]
            done = subprocess.run(
                [
                    *wrapper,
                    self.tools / "sweep-run",
                    self.libraries.library(Variant(workload)),
                    f"--device={self.device.name}",
                    "--check",
                    "--batch=-",
                ],
                input="\n".join(lines),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                check=False,
            )
            good = done.stdout.count(FAULTED if faults else PASSED)
            passed = good == len(lines) and done.returncode == (1 if faults else 0)
            verdict = f"{workload.name}: {good} of {len(lines)} as expected"
            if not passed:
                verdict += f", FAILED with status {done.returncode}"
            log.write(f"=== {verdict}\n{done.stdout}\n")
            log.flush()
            show_progress(verdict)
            return passed

        workloads = dict.fromkeys(case.workload for case in cases)
        return map_in_parallel(check_library, workloads).count(False)
