"""Packs checks and timings into one archive, for a machine without LLVM."""

import json
import re
import shutil
import tarfile
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from .. import tune
from ..libraries import SOURCE_ROOT, Compiler, Libraries, Variant
from ..options import add_compiler_options
from ..peers import cub
from ..plugin import cases as plugin_cases
from ..process import ToolError, exit_with, run, show_progress
from ..rows import TABLES
from .cases import CASES, FAULTS
from .steps import SANITIZERS, STEPS, TABLE_STEPS, add_steps_option

MAX_BYTES = 64 << 20
# So that the same archive can be rehearsed without a GPU.
HOST_TARGET = "host:x86-64-v3"


def _copy_programs(tools: Path, root: Path) -> None:
    for folder in ("bin", "lib"):
        (root / folder).mkdir()
    for tool in ("sweep-run", "sweep-bench"):
        shutil.copy(tools / tool, root / "bin")
    # Every machine has the C and C++ runtimes.
    needed = run(["ldd", tools / "sweep-run"])
    for name, path in re.findall(r"(lib(?:sweep_rt|omp)\.so\S*) => (.+) \(", needed):
        shutil.copy(path, root / "lib" / name)


def _copy_scripts(root: Path) -> None:
    unneeded = shutil.ignore_patterns(
        "__pycache__", "__main__.py", "run.py", "sweep-bench", "CMakeLists.txt"
    )
    shutil.copytree(SOURCE_ROOT / "bench", root / "bench", ignore=unneeded)
    shutil.copy(Path(__file__).with_name("run.py"), root)


def _compile_steps(compiler: Compiler, steps: Collection[str]) -> None:
    libraries = compiler.libraries
    if {"correctness", *SANITIZERS} & set(steps):
        compiler.compile(Variant(case.workload) for case in CASES + FAULTS)
    tables = [table for step, table in TABLE_STEPS.items() if step in steps]
    rows = [row for table in tables for row in TABLES[table]]
    compiler.compile_rows(rows)
    backend, _, chip = compiler.target.partition(":")
    if backend == "cuda" and any(row.key for row in rows):
        cub.build(libraries.cub, chip)
    if "plugin" in steps and backend in plugin_cases.BACKENDS:
        plugin_cases.build(compiler.tools, compiler.target, libraries.plugin)
    if "tuning" in steps:
        tune.pack(compiler.tools, compiler.target, libraries.tuning)


def _compile(options: Namespace, root: Path) -> None:
    targets = {options.target.partition(":")[0]: (options.target, options.schedule_for)}
    targets.setdefault("host", (HOST_TARGET, None))
    builds = {}
    for backend, (target, schedule_for) in targets.items():
        libraries = Libraries(root / "libraries" / backend)
        compiler = Compiler(options.tools, target, schedule_for, libraries)
        show_progress(f"Compiling for {compiler.description}")
        _compile_steps(compiler, options.steps)
        builds[backend] = compiler.description
    contents = {"builds": builds, "steps": options.steps}
    (root / "contents.json").write_text(json.dumps(contents) + "\n")


def main() -> bool:
    parser = ArgumentParser(prog="tools/dev bundle", description=__doc__)
    parser.add_argument("--target", default="cuda:sm_90", help="(default: %(default)s)")
    add_compiler_options(parser)
    add_steps_option(parser, STEPS)
    parser.add_argument(
        "--output",
        type=Path,
        default=SOURCE_ROOT / "build" / "sweep-bundle.tar.gz",
        metavar="FILE",
        help="(default: build/sweep-bundle.tar.gz)",
    )
    options = parser.parse_args()

    options.output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        root, packed = Path(folder, "sweep-bundle"), Path(folder, "packed")
        root.mkdir()
        _compile(options, root)
        _copy_programs(options.tools, root)
        _copy_scripts(root)
        with tarfile.open(packed, "w:gz", compresslevel=6) as archive:
            archive.add(root, root.name)
        size = packed.stat().st_size
        if size >= MAX_BYTES:
            raise ToolError(
                f"the archive takes {size >> 20} MiB, but must stay under {MAX_BYTES >> 20}"
            )
        shutil.copyfile(packed, options.output)
    print(f"Wrote {options.output} ({size / 2**20:.1f} MiB). To use it:")
    print(f"  tar xf {options.output.name} && python3 {root.name}/run.py")
    return True


if __name__ == "__main__":
    exit_with(main)
