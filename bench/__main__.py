"""Checks and times Sweep on one device, beside the memory floor and its peers."""

import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .allocator import restart_on_tcmalloc
from .device import Device, find_device
from .libraries import SOURCE_ROOT, Compiler, Libraries
from .measure import measure
from .options import add_compiler_options, add_timing_options, make_timer, select_rows
from .peers import cub
from .process import ToolError, exit_with, show_progress
from .random_rows import draw_rows, parse_case
from .report import Report
from .results import Timing
from .rows import TABLES, Row
from .suite import Suite
from .tables import format_least_efficient

RANDOM_SECONDS = 0.02


def _parse_case(text: str) -> Row:
    try:
        return parse_case(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error


def _parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def _parse_options() -> Namespace:
    parser = ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("--device", help="where to run (default: the best)")
    work = parser.add_mutually_exclusive_group()
    work.add_argument(
        "--tables", nargs="+", choices=TABLES, default=[*TABLES], help="(default: all)"
    )
    work.add_argument(
        "--random", type=_parse_count, metavar="N", help="time N random cases instead"
    )
    work.add_argument(
        "--case",
        type=_parse_case,
        nargs="+",
        action="extend",
        help="time these cases instead, such as sum_f32:reduce:0,2:900x5x8000",
    )
    add_compiler_options(parser)
    add_timing_options(parser)
    parser.add_argument(
        "--output",
        type=Path,
        default=SOURCE_ROOT / "build" / "bench-results",
        metavar="DIR",
        help="for the tables, MLIR and libraries (default: build/bench-results)",
    )
    cases = parser.add_argument_group("with --random or --case")
    cases.add_argument("--seed", type=int, help="(default: a fresh one)")
    cases.add_argument(
        "--worst",
        type=_parse_count,
        default=25,
        metavar="N",
        help="how many of the least efficient to list (default: %(default)s)",
    )
    cases.add_argument("--no-check", action="store_true", help="skip the reference")
    return parser.parse_args()


def _compile(compiler: Compiler, rows: list[Row]) -> None:
    folder = compiler.libraries.folder
    show_progress(f"Compiling for {compiler.description} into {folder}")
    compiler.compile_rows(rows)


def _run_cases(options: Namespace, device: Device, compiler: Compiler) -> bool:
    rows, notes = options.case, {}
    if options.random:
        seed = secrets.randbelow(10**6) if options.seed is None else options.seed
        notes["Cases"] = f"`--random {options.random} --seed {seed}`"
        show_progress(f"The seed is {seed}")
        rows = list(islice(draw_rows(seed), options.random))
    if options.no_check:
        notes["Results"] = "not checked"
    _compile(compiler, rows)
    timer = make_timer(
        options, options.tools, device, compiler.libraries, RANDOM_SECONDS
    )
    timer = replace(timer, checks=not options.no_check)
    results = list(measure(rows, timer, timer.time))
    report = Report("random", timer, compiler.description, options.output)
    print(report.save(results, format_least_efficient(results, options.worst), notes))
    return all(isinstance(result.timing, Timing) for result in results)


def _run_tables(options: Namespace, device: Device, compiler: Compiler) -> bool:
    tables = select_rows(options.tables, options.rows)
    _compile(compiler, [row for rows in tables.values() for row in rows])
    if device.backend == "cuda" and "cub" in options.peers and tables.keys() - {"A"}:
        try:
            cub.build(compiler.libraries.cub, device.target.partition(":")[2])
        except ToolError as error:
            show_progress(f"The CUB peers cannot be built: {error}")
    timer = make_timer(options, options.tools, device, compiler.libraries)
    suite = Suite(
        timer, compiler.description, options.output, options.peers, options.resume
    )
    passed = [suite.run(table, rows) for table, rows in tables.items()]
    return all(passed)


def main() -> bool:
    options = _parse_options()
    device = find_device(options.tools, options.device)
    if device.is_cpu and not options.quick:
        restart_on_tcmalloc()
    libraries = Libraries(options.output / "libraries")
    compiler = Compiler(options.tools, device.target, options.schedule_for, libraries)
    run = _run_cases if options.random or options.case else _run_tables
    return run(options, device, compiler)


if __name__ == "__main__":
    exit_with(main)
