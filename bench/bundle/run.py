#!/usr/bin/env python3
"""Checks and times Sweep with the programs and libraries in this folder."""

import json
import os
import shutil
import time
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from math import prod
from pathlib import Path

from bench import tune
from bench.bundle.cases import CASES, FAULTS
from bench.bundle.checks import Checker
from bench.bundle.steps import SANITIZERS, TABLE_STEPS, add_steps_option
from bench.device import find_device
from bench.libraries import Libraries
from bench.options import add_timing_options, make_timer, select_rows
from bench.plugin.cases import BACKENDS
from bench.plugin.timing import measure
from bench.process import ToolError, exit_with, show_progress
from bench.rows import TABLES
from bench.suite import Suite

ROOT = Path(__file__).resolve().parent
MAX_SANITIZED_ELEMENTS = 1 << 19


@dataclass(frozen=True)
class Steps:
    """Each step gives its outcome in words, or raises ToolError."""

    options: Namespace
    checker: Checker
    suite: Suite

    def run(self, step: str) -> str:
        if step in TABLE_STEPS:
            return self._time(step)
        path = self.options.output / f"{step}.log"
        if step == "plugin":
            return self._time_plugin(path)
        if step == "tuning":
            return self._tune(path)
        return self._sanitize(step, path) if step in SANITIZERS else self._check(path)

    def _check(self, path: Path) -> str:
        with path.open("w") as log:
            failures = self.checker.check(CASES, log)
            failures += self.checker.check(FAULTS, log, faults=True)
        return _conclude(failures, len(CASES) + len(FAULTS), path)

    def _sanitize(self, tool: str, path: Path) -> str:
        if self.checker.device.backend != "cuda":
            return "skipped, because compute-sanitizer watches only CUDA kernels"
        sanitizer = shutil.which("compute-sanitizer")
        if not sanitizer:
            raise ToolError("compute-sanitizer is not on the PATH")
        cases = [case for case in CASES if prod(case.shape) <= MAX_SANITIZED_ELEMENTS]
        wrapper = [sanitizer, "--tool", tool, "--error-exitcode", "99"]
        with path.open("w") as log:
            return _conclude(self.checker.check(cases, log, wrapper), len(cases), path)

    def _time_plugin(self, path: Path) -> str:
        checker, device = self.checker, self.checker.device
        if device.backend not in BACKENDS:
            return f"skipped, because its cases are not built for {device.backend}"
        folder = checker.libraries.plugin
        report = measure(checker.tools, device.name, folder, self.options.quick)
        path.write_text(report)
        print(report, flush=True)
        return "passed"

    def _tune(self, path: Path) -> str:
        checker, libraries = self.checker, self.checker.libraries
        report = tune.run(
            checker.tools,
            checker.device.name,
            libraries.tuning,
            libraries.plain_kernels,
            self.options.quick,
        )
        path.write_text(report)
        print(report, flush=True)
        if tune.FAILED in report:
            raise ToolError(f"a class failed; see {path}")
        return "passed"

    def _time(self, step: str) -> str:
        table = TABLE_STEPS[step]
        rows = select_rows(TABLES, self.options.rows).get(table)
        if not rows:
            return "skipped, because --rows matches none of its rows"
        if not self.suite.run(table, rows, self.options.minutes * 60):
            raise ToolError(f"{step}.json has the error of each row that did not run")
        done = len(self.suite.results[table])
        if done < len(rows):
            raise ToolError(
                f"time ran out after {done} of {len(rows)} rows; use --resume"
            )
        return f"passed ({done} rows)"


def _conclude(failures: int, cases: int, log: Path) -> str:
    if failures:
        raise ToolError(f"{failures} of the libraries failed; see {log}")
    return f"passed ({cases} cases)"


def main() -> bool:
    contents = json.loads((ROOT / "contents.json").read_text())
    # By back end, with the bundle's own target first.
    builds: dict[str, str] = contents["builds"]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", default=next(iter(builds)), help="(default: %(default)s)"
    )
    add_steps_option(parser, contents["steps"])
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="for the logs and tables (default: results)",
    )
    add_timing_options(parser)
    parser.add_argument(
        "--minutes",
        type=float,
        default=7,
        help="a table starts no row after this long (default: %(default)s)",
    )
    options = parser.parse_args()

    # The runtime names libomp without a path.
    paths = [str(ROOT / "lib"), os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
    device = find_device(ROOT / "bin", options.device)
    if device.backend not in builds:
        raise ToolError(
            f"this bundle has libraries only for {' and '.join(builds.values())}"
        )
    checker = Checker(
        ROOT / "bin", device, Libraries(ROOT / "libraries" / device.backend)
    )
    timer = make_timer(options, checker.tools, device, checker.libraries)
    build = builds[device.backend]
    suite = Suite(timer, build, options.output, options.peers, options.resume)
    steps = Steps(options, checker, suite)

    options.output.mkdir(parents=True, exist_ok=True)
    summary = f"On {device.name} ({device.description}), built for {build}:\n"
    passed = True
    for step in options.steps:
        show_progress(f"== {step}")
        start = time.monotonic()
        try:
            outcome = steps.run(step)
        except ToolError as error:
            outcome, passed = f"FAILED: {error}", False
        summary += f"{step:<12}{time.monotonic() - start:4.0f} s  {outcome}\n"
        # After each step, so that it survives a time limit.
        (options.output / "summary.txt").write_text(summary)
    print(f"\n{summary}", end="")
    return passed


if __name__ == "__main__":
    exit_with(main)
