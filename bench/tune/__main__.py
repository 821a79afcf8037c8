"""Times candidate tunings on one device, and prints those that win."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from ..device import find_device
from ..libraries import Compiler, Libraries
from ..options import add_tools_option
from ..process import exit_with
from . import FAILED, pack, run


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev tune", description=__doc__)
    parser.add_argument("--device", help="where to run (default: the best)")
    add_tools_option(parser)
    parser.add_argument(
        "--settings",
        nargs="+",
        default=(),
        metavar="NAME",
        help="try only these (default: all of the target's)",
    )
    parser.add_argument(
        "--quick", action="store_true", help="use small inputs and short timings"
    )
    options = parser.parse_args()

    tools, device = options.tools, find_device(options.tools, options.device)
    with tempfile.TemporaryDirectory() as temporary:
        libraries = Libraries(Path(temporary))
        pack(tools, device.target, libraries.folder, options.settings)
        # With no rows, this builds only the plain kernels.
        Compiler(tools, device.target, None, libraries).compile_rows([])
        report = run(
            tools, device.name, libraries.folder, libraries.plain_kernels, options.quick
        )
    print(report, end="")
    return FAILED not in report


if __name__ == "__main__":
    exit_with(main)
