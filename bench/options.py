"""Command-line options that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from pathlib import Path

from .device import Device
from .libraries import SOURCE_ROOT, Libraries
from .peers.registry import PEERS
from .process import ToolError
from .rows import TABLES, Row
from .timer import Timer


def _compile_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise ArgumentTypeError(str(error)) from error


def select_rows(
    tables: Collection[str], pattern: re.Pattern[str]
) -> dict[str, list[Row]]:
    """Leaves out the tables where nothing matches."""
    listed = {name: rows for name, rows in TABLES.items() if name in tables}
    selected = {
        name: matches
        for name, rows in listed.items()
        if (matches := [row for row in rows if pattern.search(row.label)])
    }
    if not selected:
        labels = "".join(f"\n  {row.label}" for rows in listed.values() for row in rows)
        raise ToolError(f"'{pattern.pattern}' matches none of:{labels}")
    return selected


def add_tools_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tools",
        type=Path,
        default=SOURCE_ROOT / "build" / "bin",
        metavar="DIR",
        help="the folder of sweep-compile and the other tools (default: build/bin)",
    )


def add_compiler_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--schedule-for", metavar="TARGET", help="use this target's schedules"
    )
    add_tools_option(parser)


def add_timing_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        type=_compile_pattern,
        default="",
        metavar="REGEX",
        help="time only the rows whose work and unshrunk shape match",
    )
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=PEERS,
        default=list(PEERS),
        metavar="PEER",
        help="any of %(choices)s, or none (default: all that suit the device)",
    )
    parser.add_argument(
        "--quick", action="store_true", help="use small inputs and short timings"
    )
    parser.add_argument(
        "--seconds",
        type=float,
        help="how long to time each contender (default: 0.3; less for random"
        " cases and with --quick)",
    )
    parser.add_argument(
        "--resume",
        action="store_true",
        help="keep the rows that the output folder's tables already have",
    )


def make_timer(
    options: Namespace,
    tools: Path,
    device: Device,
    libraries: Libraries,
    default_seconds: float = 0.3,
) -> Timer:
    seconds = options.seconds or (0.01 if options.quick else default_seconds)
    return Timer(tools, device, libraries, seconds, options.quick)
