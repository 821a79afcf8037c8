"""Compiles, checks and times table A on one device."""

from argparse import ArgumentParser
from pathlib import Path

from .device import find_device
from .libraries import SOURCE_ROOT, Compiler, Libraries
from .options import add_compiler_options, add_timing_options, make_bench
from .process import exit_with, show_progress
from .report import report


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("--device", help="where to run (default: the best)")
    add_compiler_options(parser)
    add_timing_options(parser)
    parser.add_argument(
        "--output",
        type=Path,
        default=SOURCE_ROOT / "build" / "bench-results",
        metavar="DIR",
        help="for the tables, MLIR and libraries (default: build/bench-results)",
    )
    options = parser.parse_args()

    device = find_device(options.tools, options.device)
    libraries = Libraries(options.output / "libraries")
    compiler = Compiler(options.tools, device.target, options.schedule_for, libraries)
    show_progress(f"Compiling for {compiler.description} into {libraries.folder}")
    compiler.compile_rows(options.rows)
    bench = make_bench(options, options.tools, device, libraries)
    return report(
        bench.measure(options.rows), bench, compiler.description, options.output
    )


if __name__ == "__main__":
    exit_with(main)
