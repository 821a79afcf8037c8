"""Turns MLIR that uses kernel ops into functions that Python can call."""

import ctypes
import subprocess


def build(source, passes, path):
    """Applies `passes`, lowers what they leave, and loads the result."""
    lowering = [
        "--sweep-lower-kernel-ops",
        "--convert-scf-to-cf",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
    ]
    data = source.encode()
    for command in [
        ["sweep-opt", *passes, *lowering],
        ["mlir-translate", "--mlir-to-llvmir"],
        ["llc", "--filetype=obj", "--relocation-model=pic", "-o", f"{path}.o"],
        ["ld.lld", "-shared", f"{path}.o", "-o", f"{path}.so"],
    ]:
        data = subprocess.check_output(command, input=data)
    return ctypes.CDLL(f"{path}.so")
