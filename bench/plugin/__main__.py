"""Times small folds with and without the LLVM plugin."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from ..device import find_device
from ..options import add_tools_option
from ..process import exit_with
from .cases import build
from .timing import measure


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev plugin", description=__doc__)
    add_tools_option(parser)
    parser.add_argument("--device", default="host", help="host (default) or cuda")
    parser.add_argument("--quick", action="store_true", help="only check the results")
    options = parser.parse_args()
    device = find_device(options.tools, options.device)
    with tempfile.TemporaryDirectory() as folder:
        build(options.tools, device.target, Path(folder))
        print(measure(options.tools, device.name, Path(folder), options.quick), end="")
    return True


if __name__ == "__main__":
    exit_with(main)
