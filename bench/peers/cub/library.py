"""Builds the CUB peers, and calls them."""

import ctypes
import filecmp
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from math import prod
from pathlib import Path

from ...process import Command, ToolError, map_in_parallel, run, show_progress
from ...rows import Row

# Of PyPI's nvidia-cuda-cccl, which holds CUB 3.5.0.
VERSION = "13.3.5.0.6"
# cudaErrorNotSupported.
UNSUITED = 801

SOURCES = Path(__file__).resolve().parent


def _get_cache() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    cache = Path(root, "sweep", f"cccl-{VERSION}")
    cache.mkdir(parents=True, exist_ok=True)
    return cache


@contextmanager
def _creating(path: Path) -> Iterator[Path]:
    """Keeps an interrupted or concurrent build from leaving half of `path`."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        if not path.exists():
            draft.rename(path)


def _install_headers() -> Path:
    package = _get_cache() / "package"
    if not package.exists():
        with _creating(package) as draft:
            pip = [sys.executable, "-m", "pip", "install", "--no-deps"]
            run([*pip, f"--target={draft}", f"nvidia-cuda-cccl=={VERSION}"])
    return package / "nvidia" / "cu13" / "include" / "cccl"


def _make(name: str, options: Command, inputs: Sequence[Path]) -> Path:
    """Runs nvcc, unless the cache has the result."""
    digest = hashlib.sha256(f"{run(['nvcc', '--version'])}{options}".encode())
    for path in [*inputs, *sorted(SOURCES.glob("*.h"))]:
        digest.update(path.read_bytes())
    output = _get_cache() / f"{digest.hexdigest()[:16]}-{name}"
    if not output.exists():
        show_progress(f"Building {name} of the CUB peers")
        with _creating(output) as draft:
            run(["nvcc", *options, *inputs, "-o", draft])
    return output


def _compile(sources: Sequence[Path], *options: str) -> list[Path]:
    common = ["-c", "-std=c++20", "-DNDEBUG", f"-I{_install_headers()}"]
    common.append("-Xcompiler=-fPIC,-fvisibility=hidden")
    return map_in_parallel(
        lambda source: _make(f"{source.stem}.o", [*common, *options], [source]), sources
    )


def _compile_peers(*options: str) -> list[Path]:
    return _compile(sorted(SOURCES.glob("*.cu")), *options)


def _compile_for_gpu(arch: str) -> list[Path]:
    return _compile_peers("-O3", "--extended-lambda", f"-arch={arch}")


def _link(name: str, objects: Sequence[Path], *options: str) -> Path:
    # -Bsymbolic keeps a process's other CUDA runtime, if any, out of the calls.
    linker = "-Xlinker=-Bsymbolic,--no-undefined"
    return _make(name, ["-shared", "--no-device-link", linker, *options], objects)


def build(output: Path, arch: str) -> None:
    """Writes the shared library for an `arch` such as sm_90."""
    library = _link("peers.so", _compile_for_gpu(arch), "-cudart=static")
    if not (output.exists() and filecmp.cmp(library, output, shallow=False)):
        output.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, output)


def build_recording(arch: str) -> Path:
    """The same code, on a runtime that records launches and runs none."""
    objects = _compile_for_gpu(arch) + _compile([SOURCES / "Recorder.cpp"])
    return _link("recording.so", objects, "-cudart=none")


def build_serial() -> Path:
    """The same peers, on host loops in place of CUB."""
    return _link("serial.so", _compile_peers("-x=c++"), "-cudart=none")


def get_strides(row: Row) -> list[int]:
    """Those of the first input."""
    *outer, inner = row.shapes[0]
    extents = [*outer, inner + (row.view[1] if row.view else 0)]
    return [prod(extents[dim + 1 :]) for dim in range(len(extents))]


@dataclass(frozen=True)
class Variant:
    name: str
    function: Callable[..., int]

    def call(
        self,
        row: Row,
        inputs: Sequence[int],
        outputs: Sequence[int],
        allocate: Callable[[int], int],
    ) -> bool:
        """Takes addresses. Returns whether the variant suits the row's shape."""
        arrays = [
            (ctypes.c_int64 * len(words))(*words)
            for words in (inputs, outputs, row.shapes[0], get_strides(row))
        ]
        size = ctypes.c_size_t()
        error = self.function(*arrays, None, ctypes.byref(size), None)
        if error == UNSUITED:
            return False
        if not error:
            temp = ctypes.c_void_p(allocate(size.value))
            error = self.function(*arrays, temp, ctypes.byref(size), None)
        if error:
            raise ToolError(f"CUB's {self.name} gave error {error} for {row.label}")
        return True


def find_variants(library: ctypes.CDLL, key: str) -> Iterator[Variant]:
    for number in count():
        name = f"{key}_{number}"
        if not hasattr(library, f"sweep_cub_{name}"):
            return
        yield Variant(name, library[f"sweep_cub_{name}"])
