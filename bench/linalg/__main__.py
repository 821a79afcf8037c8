"""Times functions written in linalg and TOSA on the host, beside IREE."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from statistics import median

import numpy as np

from ..allocator import restart_on_tcmalloc
from ..device import find_device
from ..libraries import SOURCE_ROOT, Libraries
from ..markdown import format_table
from ..options import add_tools_option
from ..peers.expected import Expected
from ..peers.iree_peer import Iree
from ..peers.peer import Setting
from ..peers.problem import DTYPES, ROTATED_BYTES
from ..peers.race import ROUNDS, alternate, get_bytes
from ..peers.runner import Runner
from ..process import ToolError, describe_error, exit_with, run, show_progress
from ..rows import Shape, format_shape
from ..timer import Timer
from .models import HAND_WRITTEN, MODELS, Model

HEADINGS = ["Function", "Shape", "Time (us)", "Of the floor", "Over IREE", "Notes"]
# IREE's MLIR is newer, and spells TOSA and the named linalg ops differently.
TO_GENERIC = (
    "--pass-pipeline=builtin.module(func.func(tosa-to-linalg,tosa-to-arith,"
    "tosa-to-tensor,linalg-generalize-named-ops,canonicalize))"
)
# A share of the largest result.
TOLERANCE = 1e-4


def _parse_shape(text: str) -> Shape:
    if not re.fullmatch(r"[1-9]\d*x[1-9]\d*", text):
        raise ArgumentTypeError(f"'{text}' is not ROWSxCOLUMNS")
    return tuple(map(int, text.split("x")))


def _parse_options() -> Namespace:
    parser = ArgumentParser(prog="tools/dev linalg", description=__doc__)
    parser.add_argument(
        "--shapes",
        type=_parse_shape,
        nargs="+",
        default=[(256, 256), (8192, 768), (8192, 8192)],
        metavar="MxN",
        help="(default: 256x256 8192x768 8192x8192)",
    )
    parser.add_argument(
        "--functions",
        nargs="+",
        choices=[model.name for model in MODELS],
        metavar="NAME",
        help="any of %(choices)s (default: all)",
    )
    parser.add_argument(
        "--seconds", type=float, default=0.3, help="for each contender (default: 0.3)"
    )
    add_tools_option(parser)
    return parser.parse_args()


def _compile(timer: Timer, model: Model, shape: Shape) -> Path:
    source = timer.libraries.folder / f"{model.name}_{format_shape(shape)}.mlir"
    source.write_text(model.to_mlir(shape[0], shape[1]))
    library = source.with_suffix(".so")
    run([timer.tools / "sweep-compile", source, "--with-reference", "-o", library])
    return library


def _measure(timer: Timer, iree: Iree, model: Model, shape: Shape) -> list[str]:
    *arguments, (result_shape, element) = model.get_types(shape[0], shape[1])
    random = np.random.default_rng(0)
    inputs = [random.standard_normal(own, np.float32) for own, _ in arguments]
    output = np.empty(result_shape, DTYPES[element])
    paths = {"whole": _compile(timer, model, shape)}
    if hand_written := HAND_WRITTEN.get(model.name):
        paths["comparison"] = _compile(timer, hand_written, shape)
    options = [f"--input={format_shape(array.shape)}=0" for array in inputs]

    with timer.take_turns_of(
        paths, options, [*map(get_bytes, inputs)], [get_bytes(output)], ROUNDS
    ) as take_turn:
        copies = iree.upload(inputs, -(-ROTATED_BYTES // inputs[0].nbytes))
        try:
            source = paths["whole"].with_suffix(".mlir")
            generic = run([timer.tools / "sweep-opt", source, TO_GENERIC])
            function = iree.load(generic, model.name)
            runner = Runner(iree, lambda at: [function(*copies[at])], len(copies))
            runner.try_out()
            actual = iree.download(runner.outputs[0])
            fault = Expected(output, TOLERANCE).find_fault(actual)
        except ToolError as error:
            fault = describe_error(error)
        timing = alternate(timer, take_turn, [] if fault else [runner])

    notes = f"IREE: {fault}" if fault else ""
    if hand_written:
        ratio = timing.time_us / timing.variants_us["comparison"]
        notes += f"{ratio:.3f} of the hand-written op's time"
    return [
        f"`{model.name}`",
        format_shape(shape),
        f"{timing.time_us:.1f}",
        f"{timing.efficiency:.0%}",
        "" if fault else f"{median(runner.samples) * 1e6 / timing.time_us:.2f}x",
        notes,
    ]


def main() -> bool:
    options = _parse_options()
    restart_on_tcmalloc()
    device = find_device(options.tools, "host")
    libraries = Libraries(SOURCE_ROOT / "build" / "bench-results" / "linalg")
    libraries.folder.mkdir(parents=True, exist_ok=True)
    timer = Timer(options.tools, device, libraries, options.seconds, quick=False)
    iree = Iree(Setting(device, libraries))
    rows = []
    for model in MODELS:
        if options.functions and model.name not in options.functions:
            continue
        for shape in options.shapes:
            rows.append(_measure(timer, iree, model, shape))
            iree.release()
            show_progress("  ".join(rows[-1]))
    print(format_table(HEADINGS, rows), end="")
    return True


if __name__ == "__main__":
    exit_with(main)
