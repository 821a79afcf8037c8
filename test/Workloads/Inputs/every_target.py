"""Compiles the examples and workloads, and has another tool accept each result.

Usage: every_target.py [--every N] TARGET...
With --every, each target takes every Nth source, and the next target the next ones.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import metallib

from bench.libraries import get_variants
from bench.rows import TABLES


def run(*command, stdin=b""):
    return subprocess.check_output(command, input=stdin)


def check_cuda(compile_as, target, path):
    path.write_bytes(compile_as("asm"))
    run("ptxas", f"-arch={target.partition(':')[2]}", path, "-o", path.with_name("out"))


def check_hip(compile_as, target, path):
    path.write_bytes(compile_as("binary"))
    notes = run("llvm-readelf", "--file-header", "--notes", path).decode()
    chip = target.partition(":")[2]
    assert "DYN (Shared object file)" in notes and f"amdhsa--{chip}\n" in notes
    kernels = re.split(r"^  - \.", notes, flags=re.MULTILINE)[1:]
    assert kernels
    for kernel in kernels:
        fields = dict(re.findall(r"^    \.(\w+): +(\S+)", kernel, re.MULTILINE))
        assert fields["wavefront_size"] == ("64" if chip.startswith("gfx9") else "32")
        # A scalar register may move to a vector register's lane, but not to memory.
        for name in ("private_segment_fixed_size", "vgpr_spill_count"):
            assert fields[name] == "0", f"{fields['name']}: {name} is {fields[name]}"
    code = run("llvm-objdump", "--disassemble", path).decode()
    assert code.count("s_endpgm") >= len(kernels) and "<unknown>" not in code


def check_opencl(compile_as, _, path):
    path.write_bytes(compile_as("binary"))
    run("spirv-val", "--target-env", "spv1.3", path)


def get_bodies(bitcode):
    text = run("llvm-dis-14", stdin=bitcode)
    run("llvm-as-14", "-o", "/dev/null", stdin=text)
    text = re.sub(r"#\d+", "#", text.decode())
    return dict(
        re.findall(r"^define void @(\w+)(.*?)^}", text, re.MULTILINE | re.DOTALL)
    )


def check_metal(compile_as, *_):
    """The text, as LLVM 14 assembles it, must equal our own bitcode."""
    expected = get_bodies(run("llvm-as-14", stdin=compile_as("asm")))
    kernels = metallib.read_kernels(compile_as("binary"))
    assert kernels and kernels.keys() == expected.keys()
    for name, bitcode in kernels.items():
        assert get_bodies(bitcode) == {name: expected[name]}, name


def check(source, target):
    def compile_as(kind):
        options = [f"--target={target}", f"--emit={kind}", "-o", "-"]
        return run("sweep-compile", "-", *options, stdin=source.encode())

    if target == "metal" and "f64" in source:
        command = ["sweep-compile", "-", "--target=metal", "--emit=asm"]
        refusal = subprocess.run(
            command, input=source, capture_output=True, text=True, check=False
        )
        assert "does not support f64" in refusal.stderr
        return
    with tempfile.TemporaryDirectory() as folder:
        checks = {
            "cuda": check_cuda,
            "hip": check_hip,
            "metal": check_metal,
            "opencl": check_opencl,
        }
        checks[target.partition(":")[0]](compile_as, target, Path(folder, "kernels"))


def list_sources():
    examples = sorted((Path(__file__).parents[3] / "examples").glob("*.mlir"))
    workloads = [
        variant.workload
        for table in TABLES.values()
        for row in table
        for variant in get_variants(row).values()
    ]
    return {path.name: path.read_text() for path in examples} | {
        workload.name: workload.to_mlir() for workload in workloads
    }


parser = argparse.ArgumentParser()
parser.add_argument("--every", type=int, default=1)
parser.add_argument("targets", nargs="+")
options = parser.parse_args()
failures = []
for position, target in enumerate(options.targets):
    for name, source in list(list_sources().items())[
        position % options.every :: options.every
    ]:
        try:
            check(source, target)
        except (AssertionError, subprocess.CalledProcessError) as error:
            failures.append(f"{name} for {target}: {error!r}")
assert not failures, "\n".join(failures)
