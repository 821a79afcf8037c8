"""IREE on the CPU. It compiles JAX's formulas, with its own op for scans."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version

import iree.runtime
import jax
import numpy as np

from .cache import build
from .formulas import list_formulas
from .formulas.ops import Formula
from .jax_peer import JaxOps, evaluate
from .peer import Call, Peer, Prepare, Setting
from .problem import Array, Problem, from_numeric, to_numeric

FLAGS = (
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-opt-level=O3",
    "--iree-input-demote-f64-to-f32=false",
)
COMPILE_SECONDS = 60

PLACEHOLDER = re.compile(
    r"%(?P<result>\w+) = stablehlo\.custom_call @scan_(?P<name>\w+)\((?P<input>%\w+)\)"
    r".* -> tensor<(?P<outer>\d+)x(?P<length>\d+)x(?P<inner>\d+)x(?P<element>\w+)>"
)
SCAN = """\
%empty{result} = tensor.empty() : {whole}
%last{result} = tensor.empty() : {slice}
%{result}, %total{result} = iree_linalg_ext.scan dimension(1) inclusive(true)
    ins({input} : {whole}) outs(%empty{result}, %last{result} : {whole}, {slice}) {{
^bb0(%left: {element}, %right: {element}):
  %both = arith.{op} %left, %right : {element}
  iree_linalg_ext.yield %both : {element}
}} -> {whole}, {slice}"""


class IreeOps(JaxOps):
    def scan(self, name: str, x: Array, out: Array) -> Array:
        """A placeholder, since StableHLO has only a quadratic window for this."""
        like = jax.ShapeDtypeStruct(x.shape, x.dtype)
        return jax.ffi.ffi_call(f"scan_{name}", like)(x)


def _expand_scan(match: re.Match[str]) -> str:
    parts = match.groupdict()
    floats, integers = {"add": ("addf", "addi"), "maximum": ("maximumf", "maxsi")}[
        match["name"]
    ]
    return SCAN.format(
        op=integers if match["element"][0] == "i" else floats,
        whole="tensor<{outer}x{length}x{inner}x{element}>".format(**parts),
        slice="tensor<{outer}x{inner}x{element}>".format(**parts),
        **parts,
    )


class Iree(Peer):
    def __init__(self, setting: Setting) -> None:
        self.version = version("iree-base-compiler")
        iree.runtime.flags.parse_flags(f"--task_topology_group_count={setting.threads}")
        driver = iree.runtime.get_driver("local-task")
        self._device = driver.create_default_device(allocators=["caching"])

    def load(self, source: str, entry: str) -> Callable[..., Array]:
        compiler = [sys.executable, "-m", "iree.compiler.tools.scripts.iree_compile"]
        command = ["timeout", str(COMPILE_SECONDS), *compiler, *FLAGS]
        code = build(command, source, ".mlir", self.version).read_bytes()
        config = iree.runtime.Config(device=self._device)
        module = iree.runtime.VmModule.copy_buffer(config.vm_instance, code)
        function: Callable[..., Array] = iree.runtime.load_vm_module(module, config)[
            entry
        ]
        return function

    def upload(self, arrays: Sequence[Array], copies: int) -> list[list[Array]]:
        return [
            [iree.runtime.asdevicearray(self._device, array) for array in arrays]
            for _ in range(copies)
        ]

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        storage = list(map(to_numeric, problem.storage))
        copies = self.upload(storage, problem.copies)

        def prepare(formula: Formula) -> Call:
            lowered = jax.jit(partial(evaluate, problem.row, formula)).lower(storage)
            main = self.load(PLACEHOLDER.sub(_expand_scan, lowered.as_text()), "main")
            if len(problem.row.workload.operator.outputs) == 1:
                return lambda copy: [main(*copies[copy])]
            return lambda copy: list(main(*copies[copy]))

        for name, formula in list_formulas(IreeOps(), problem.row).items():
            yield name, partial(prepare, formula)

    def download(self, array: Array) -> Array:
        return from_numeric(np.asarray(array.to_host()))

    def release(self) -> None:
        self._device.allocator.trim()
