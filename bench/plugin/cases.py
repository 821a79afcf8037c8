"""The cases, and how each is built."""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..libraries import SOURCE_ROOT
from ..process import ToolError, run
from .gpu import Gpu

SOURCES = SOURCE_ROOT / "test" / "LLVMPasses" / "Inputs"
# Each case's output has this much room.
OUTPUT_BYTES = 32
BACKENDS = ("host", "cuda")
VARIANTS = ("plain", "plugin")


@dataclass(frozen=True)
class Case:
    """A function `void name(Out *out, const In *in, long n)`."""

    name: str
    source: str
    # The fields of `In`, as `struct` spells them.
    element: str = "d"
    # The bytes of `Out` before any padding.
    result_bytes: int = 8

    @property
    def is_cpp(self) -> bool:
        return self.source.endswith(".cpp")

    def draw_input(self, count: int) -> bytes:
        draw = random.Random(1)
        fields: dict[str, Callable[[], float]] = {
            "d": draw.random,
            "f": draw.random,
            "q": lambda: draw.getrandbits(40),
            "?": lambda: draw.random() < 0.9,
        }
        draws = [fields[code] for code in self.element if code in fields]
        pack = struct.Struct(self.element).pack
        return b"".join(pack(*(field() for field in draws)) for _ in range(count))

    def get_library(self, folder: Path, variant: str) -> Path:
        return folder / f"{self.source}.{variant}.so"

    def get_ptx(self, folder: Path, variant: str) -> Path:
        return folder / f"{self.name}.{variant}.ptx"


_SLOTS = (
    "nested_structs chain_of_merges byte_arrays store_through_merge swapped_pointers"
)
_SLOTS += " store_after_merge fields_of_one_slot padded_optional"
_DIVISIONS = "divide_u32 divide_u64 divide_i64 unravel_i32 unravel_i64"
_DIVISIONS += " runs_of_1 runs_of_3 runs_of_4 runs_of_8"
CASES = (
    Case("fold_pairs", "optional_pair.cpp", "ff?3x", 9),
    Case("argmax", "argmax_by_reference.cpp", result_bytes=16),
    Case("best", "option_select.rs", result_bytes=20),
    Case("julia_fold", "julia_padding.ll", "q?7x", 9),
    *(Case(name, "slots.cpp") for name in _SLOTS.split()),
    Case("slot_or_memory", "slots.cpp", "ddd"),
    Case("rust_enum", "slots.rs"),
    Case("rust_mutable_choice", "slots.rs"),
    *(Case(name, "divisions.cpp", "f") for name in _DIVISIONS.split()),
)


def get_clang(tools: Path, variant: str) -> list[str]:
    plugin = tools.parent / "lib" / "SweepLLVMPlugin.so"
    flags = [f"-fpass-plugin={plugin}"] * (variant == "plugin")
    return ["clang-22", "-O3", "-ffp-contract=off", "-Wno-override-module", *flags]


def prepare_source(source: str, folder: Path) -> Path:
    """Gives a file that clang takes."""
    if not source.endswith(".rs"):
        return SOURCES / source
    ir = folder / f"{source}.ll"
    run(["rustc", "-O", "-Cpanic=abort", "--emit=llvm-ir", SOURCES / source, "-o", ir])
    return ir


def build_for_host(tools: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for case in {case.source: case for case in CASES}.values():
        source = prepare_source(case.source, folder)
        for variant in VARIANTS:
            output = case.get_library(folder, variant)
            run([*get_clang(tools, variant), "-shared", "-fPIC", source, "-o", output])


def build_for_cuda(tools: Path, folder: Path, chip: str, *flags: str) -> None:
    """Only the C++ cases have a front end for it."""
    folder.mkdir(parents=True, exist_ok=True)
    for case in filter(lambda own: own.is_cpp, CASES):
        options = ["--target=nvptx64-nvidia-cuda", f"-march={chip}", "-S", *flags]
        options += [f"-DCASE={case.name}", f"-DOUTPUT_BYTES={OUTPUT_BYTES}"]
        options += [
            f"-DGROUP_SIZE={Gpu.GROUP_SIZE}",
            "-include",
            str(SOURCES / case.source),
        ]
        kernel = Path(__file__).with_name("Kernel.cpp")
        for variant in VARIANTS:
            output = case.get_ptx(folder, variant)
            run([*get_clang(tools, variant), *options, kernel, "-o", output])


def build(tools: Path, target: str, folder: Path) -> None:
    backend, _, chip = target.partition(":")
    if backend == "cuda":
        build_for_cuda(tools, folder, chip)
    elif backend == "host":
        build_for_host(tools, folder)
    else:
        raise ToolError(f"the plugin's cases run on the host or CUDA, not on {target}")
