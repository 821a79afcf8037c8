"""Runs linalg and TOSA through upstream's serial lowering, and through Sweep."""

import ctypes
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

DTYPES = {"f64": "f8", "f32": "f4", "f16": "f2", "i64": "i8", "i32": "i4", "i1": "?"}

# Upstream lowers a softmax only through the transform dialect.
DECOMPOSE = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %ops : !transform.any_op {
    ^bb0(%op: !transform.any_op):
      %parts = transform.structured.decompose_interface %op : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}"""
BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map}"
)
LOWERING = [
    "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor)",
    "transform-interpreter",
    BUFFERIZE,
    "func.func(convert-linalg-to-loops,llvm-request-c-wrappers)",
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm",
    "reconcile-unrealized-casts",
]


@dataclass
class Call:
    entry: str
    inputs: list
    # The positions of the memref arguments that it writes.
    written: tuple = ()


def transform(source, passes):
    pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
    return subprocess.check_output(["mlir-opt", pipeline], input=source, text=True)


def get_result_types(source, entry):
    """Gives each result's rank and dtype."""
    signature = re.search(rf"@{entry}\(.*?\) (-> .*)?{{\n", source)[1] or ""
    return [
        (extents.count("x"), np.dtype(DTYPES[element]))
        for extents, element in re.findall(r"<((?:[\d?]+x)*)(\w+)[,>]", signature)
    ]


def _describe(array):
    strides = [stride // array.itemsize for stride in array.strides]
    return np.array([array.ctypes.data] * 2 + [0, *array.shape, *strides], "i8")


def _read(words, rank, dtype):
    _, address, offset, *layout = map(int, words[: 3 + 2 * rank])
    start = (ctypes.c_byte * dtype.itemsize).from_address(
        address + offset * dtype.itemsize
    )
    strides = [stride * dtype.itemsize for stride in layout[rank:]]
    first = np.frombuffer(start, dtype)
    return np.lib.stride_tricks.as_strided(first, layout[:rank], strides).copy()


def run_upstream(source, calls, path):
    """Gives each call's results, then its written arguments."""
    Path(f"{path}.transform.mlir").write_text(DECOMPOSE)
    preload = f"transform-library-paths={path}.transform.mlir"
    lowered = transform(source, [f"transform-preload-library{{{preload}}}", *LOWERING])
    ir = subprocess.check_output(
        ["mlir-translate", "--mlir-to-llvmir"], input=lowered.encode()
    )
    link = ["clang", "-w", "-shared", "-fPIC", "-rtlib=compiler-rt", "-x", "ir", "-"]
    subprocess.run([*link, "-lm", "-o", f"{path}.upstream.so"], input=ir, check=True)
    library = ctypes.CDLL(f"{path}.upstream.so")

    for call in calls:
        types = get_result_types(source, call.entry)
        inputs = [array.copy() for array in call.inputs]
        words = np.zeros(sum(3 + 2 * rank for rank, _ in types), "i8")
        descriptors = [words] * bool(types) + list(map(_describe, inputs))
        library[f"_mlir_ciface_{call.entry}"](
            *(ctypes.c_void_p(descriptor.ctypes.data) for descriptor in descriptors)
        )
        results = []
        for rank, dtype in types:
            results.append(_read(words, rank, dtype))
            words = words[3 + 2 * rank :]
        yield results + [inputs[position] for position in call.written]


def run_sweep(source, calls, path, compiler, runner):
    """The same, given the commands that compile and run, as strings."""
    Path(f"{path}.mlir").write_text(source)
    command = [*shlex.split(compiler), f"{path}.mlir", "-o", f"{path}.so"]
    subprocess.run(command, check=True)
    lines, outputs = [], []
    for number, call in enumerate(calls):
        count = len(get_result_types(source, call.entry)) + len(call.written)
        outputs.append([f"{path}.{number}.out{n}.npy" for n in range(count)])
        words = [f"--entry={call.entry}", *(f"--output={f}" for f in outputs[-1])]
        for position, array in enumerate(call.inputs):
            np.save(f"{path}.{number}.in{position}.npy", array)
            words.append(f"--input={path}.{number}.in{position}.npy")
        lines.append(shlex.join(words) + "\n")
    Path(f"{path}.batch").write_text("".join(lines))
    command = [*shlex.split(runner), f"{path}.so", f"--batch={path}.batch"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [list(map(np.load, files)) for files in outputs]


def check_exactly(source, calls, path, compiler, runner):
    """Zeros must agree in sign too."""
    results = run_sweep(source, calls, path, compiler, runner)
    references = run_upstream(source, calls, path)
    for call, actuals, expecteds in zip(calls, results, references, strict=True):
        for actual, expected in zip(actuals, expecteds, strict=True):
            np.testing.assert_array_equal(actual, expected, call.entry, strict=True)
            zeros = expected == 0
            np.testing.assert_array_equal(
                np.signbit(actual[zeros]), np.signbit(expected[zeros]), call.entry
            )
