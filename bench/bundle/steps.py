"""The names of the bundle's steps."""

from argparse import ArgumentParser
from collections.abc import Sequence

from ..rows import TABLES

TABLE_STEPS = {f"table-{table.lower()}": table for table in TABLES}
SANITIZERS = ("initcheck", "racecheck", "memcheck", "synccheck")
# The sanitizers come last, because their time is the least certain.
STEPS = ("correctness", *TABLE_STEPS, "plugin", "tuning", *SANITIZERS)


def add_steps_option(parser: ArgumentParser, steps: Sequence[str]) -> None:
    parser.add_argument(
        "--steps",
        nargs="+",
        choices=steps,
        default=steps,
        metavar="STEP",
        help="any of %(choices)s (default: all)",
    )
