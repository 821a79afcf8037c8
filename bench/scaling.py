"""Shows how time and memory grow at ten times the data, and ten times the ops."""

import json
import os
import subprocess
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from .libraries import SOURCE_ROOT
from .markdown import format_table
from .options import add_tools_option
from .process import Command, describe_exit, exit_with

EXAMPLES = SOURCE_ROOT / "examples"
MATRIX, ROW = "tensor<64x96xf32>", "tensor<64xf32>"
# Seconds and bytes, given a size's multiple.
Work = Callable[[int], tuple[float, int]]


def _run_measured(command: Command) -> tuple[str, float, int]:
    """Gives its output, its processor time, and its most resident bytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise describe_exit(command, os.waitstatus_to_exitcode(status), "")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10


def _write_stages(count: int) -> str:
    """Each stage of three ops depends on the one before."""
    stages = "".join(
        f"""
  %max{n} = linalg.reduce {{ arith.maximumf }} ins(%x{n} : {MATRIX}) outs(%from : {ROW}) dimensions = [1]
  %wide{n} = linalg.broadcast ins(%max{n} : {ROW}) outs(%x0 : {MATRIX}) dimensions = [1]
  %x{n + 1} = sweep.scan ins(%x{n}, %wide{n} : {MATRIX}, {MATRIX}) outs(%x0 : {MATRIX}) dim = 1
    map (%a: f32, %b: f32) {{
      %less = arith.subf %a, %b : f32
      sweep.yield %less : f32
    }}
    combine (%l: f32, %r: f32) {{
      %sum = arith.addf %l, %r : f32
      sweep.yield %sum : f32
    }}"""
        for n in range(count)
    )
    signature = f"(%x0: {MATRIX}, %from: {ROW}) -> {MATRIX}"
    return f"func.func @f{signature} {{{stages}\n  return %x{count} : {MATRIX}\n}}\n"


def _list_work(tools: Path, device: str, folder: Path) -> dict[str, Work]:
    def call(example: str, *inputs: str) -> Work:
        def work(times: int) -> tuple[float, int]:
            rows = 32768 * times
            options = [f"--input={text.format(rows, rows * 1024)}" for text in inputs]
            options += [f"--device={device}", "--bench"]
            output, _, memory = _run_measured(
                [tools / "sweep-run", EXAMPLES / example, *options]
            )
            return json.loads(output.splitlines()[-1])["median_us"] / 1e6, memory

        return work

    def compile_for(target: str) -> Work:
        def work(times: int) -> tuple[float, int]:
            source = folder / "stages.mlir"
            source.write_text(_write_stages(20 * times))
            options = [f"--target={target}", f"-o={folder / 'stages.so'}"]
            return _run_measured([tools / "sweep-compile", source, *options])[1:]

        return work

    return {
        "Sum of squares about a mean, 128 MiB": call(
            "squared_deviation.mlir", "{0}x1024=1", "{0}x1=0"
        ),
        "Running maximum, 128 MiB": call("running_max.mlir", "{1}=1"),
        "Compiling 60 ops for `host`": compile_for("host"),
        "Compiling 60 ops for `cuda:sm_90`": compile_for("cuda:sm_90"),
    }


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev scaling", description=__doc__)
    parser.add_argument("--device", default="host", help="(default: host)")
    add_tools_option(parser)
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, work in _list_work(
            options.tools, options.device, Path(folder)
        ).items():
            (seconds, memory), (more_seconds, more_memory) = work(1), work(10)
            rows.append(
                [
                    name,
                    f"{seconds * 1e3:.1f}",
                    f"{more_seconds / seconds:.1f}x",
                    f"{memory >> 20}",
                    f"{more_memory / memory:.1f}x",
                ]
            )
    headings = ["Work", "Time (ms)", "At ten times", "Memory (MiB)", "At ten times"]
    print(format_table(headings, rows), end="")
    return True


if __name__ == "__main__":
    exit_with(main)
