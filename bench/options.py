"""Command-line options that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from .device import Device
from .libraries import SOURCE_ROOT, Libraries
from .measure import Bench
from .rows import TABLE_A, Row


def _select_rows(pattern: str) -> list[Row]:
    try:
        rows = [row for row in TABLE_A if re.search(pattern, row.label)]
    except re.error as error:
        raise ArgumentTypeError(str(error)) from error
    if not rows:
        labels = "".join(f"\n  {row.label}" for row in TABLE_A)
        raise ArgumentTypeError(f"'{pattern}' matches none of:{labels}")
    return rows


def add_compiler_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--schedule-for", metavar="TARGET", help="use this target's schedules"
    )
    parser.add_argument(
        "--tools",
        type=Path,
        default=SOURCE_ROOT / "build" / "bin",
        metavar="DIR",
        help="the folder of sweep-compile and the other tools (default: build/bin)",
    )


def add_timing_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        type=_select_rows,
        default=TABLE_A,
        metavar="REGEX",
        help="time only the rows whose work and unshrunk shape match",
    )
    parser.add_argument(
        "--quick", action="store_true", help="use small inputs and short timings"
    )
    parser.add_argument(
        "--seconds",
        type=float,
        help="how long to time each variant (default: 0.3, or 0.01 with --quick)",
    )


def make_bench(
    options: Namespace, tools: Path, device: Device, libraries: Libraries
) -> Bench:
    seconds = options.seconds or (0.01 if options.quick else 0.3)
    return Bench(tools, device, libraries, seconds, options.quick)
