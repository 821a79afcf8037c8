"""Prints figures from the SASS of each row's kernel, beside CUB's."""

import re
import shutil
from argparse import ArgumentParser

from ..options import add_tools_option, select_rows
from ..process import ToolError, exit_with
from ..rows import TABLES
from . import cub_launches
from .figures import CHIPS
from .report import LEGEND, format_launches, format_paths
from .sweep_launches import Compiler


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev sass", description=__doc__)
    add_tools_option(parser)
    parser.add_argument("--target", choices=CHIPS, default="cuda:sm_90")
    parser.add_argument(
        "--rows",
        default="",
        metavar="REGEX",
        help="only the rows whose work and shape match",
    )
    parser.add_argument(
        "--tuning",
        action="append",
        default=[],
        metavar="NAME=VALUE,...",
        help="override the chip's tuning",
    )
    parser.add_argument("--no-cub", action="store_true", help="leave CUB out")
    parser.add_argument("--dump", action="store_true", help="list the counted paths")
    options = parser.parse_args()

    try:
        tables = select_rows(TABLES, re.compile(options.rows))
    except re.error as error:
        parser.error(f"--rows: {error}")
    rows = [row for table in tables.values() for row in table]
    if not all(map(shutil.which, ["cuobjdump", "nvdisasm"])):
        raise ToolError(
            "cuobjdump and nvdisasm must be on the PATH; "
            "conda-forge has them as cuda-cuobjdump and cuda-nvdisasm"
        )

    compiler = Compiler(options.tools, options.target, options.tuning)
    print(f"SASS for {options.target}, with {compiler.get_tuning()}.")
    launches = compiler.find_launches(rows)
    if not options.no_cub and any(row.key for row in rows):
        for row, peers in cub_launches.find_launches(rows, options.target).items():
            launches[row] += peers

    for name, table in tables.items():
        text = format_launches(launches[row] for row in table)
        print(f"\n## Table {name}\n\n{text}", end="")
    print(f"\n{LEGEND}", end="")
    if options.dump:
        for row in rows:
            print(*map(format_paths, launches[row]), sep="", end="")
    return True


if __name__ == "__main__":
    exit_with(main)
