"""Which peers a device has, and loading them."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from ..device import Device
from ..libraries import Libraries
from ..process import describe_error

if TYPE_CHECKING:
    from .peer import Peer


@dataclass(frozen=True)
class Entry:
    title: str
    backends: tuple[str, ...]
    # Named, because importing the module needs the peer's package.
    module: str
    constructor: str


PEERS = {
    "cub": Entry("CUB", ("cuda",), "cub_peer", "Cub"),
    "torch": Entry("PyTorch", ("host", "cuda"), "torch_peer", "Eager"),
    "numpy": Entry("NumPy", ("host",), "numpy_peer", "NumPy"),
    "cupy": Entry("CuPy", ("cuda",), "cupy_peer", "CuPy"),
    "jax": Entry("JAX", ("host", "cuda"), "jax_peer", "Jax"),
    "inductor": Entry("torch.compile", ("host", "cuda"), "torch_peer", "Compiled"),
    "iree": Entry("IREE", ("host",), "iree_peer", "Iree"),
    "boost": Entry("Boost.Compute", ("opencl",), "opencl.boost_peer", "BoostCompute"),
    "pyopencl": Entry("PyOpenCL", ("opencl",), "opencl.pyopencl_peer", "PyOpenCL"),
}


@dataclass(frozen=True)
class Roster:
    """By title."""

    present: dict[str, "Peer"]
    # Why each of the others is absent.
    absent: dict[str, str]


def _prepare_process() -> None:
    # Idle threads give up their cores within milliseconds.
    os.environ.setdefault("KMP_BLOCKTIME", "5")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "22")
    import numpy as np

    # NumPy asks for huge pages here, so every peer's memory has them, as Sweep's does.
    np.empty(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2, np.uint8)


def load_peers(names: Collection[str], device: Device, libraries: Libraries) -> Roster:
    """Leaves out those that do not run on this kind of device."""
    _prepare_process()
    from .peer import Setting

    roster = Roster({}, {})
    for name, entry in PEERS.items():
        if name in names and device.backend in entry.backends:
            try:
                module = import_module(f".{entry.module}", __package__)
                create = getattr(module, entry.constructor)
                roster.present[entry.title] = create(Setting(device, libraries))
            except Exception as error:
                roster.absent[entry.title] = describe_error(error)
    return roster
