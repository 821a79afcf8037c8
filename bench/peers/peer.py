"""What the benchmark needs of a peer."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..device import Device
from ..libraries import Libraries
from .problem import Array, Problem

# Enqueues one call on the copy at this position, and gives its outputs.
Call = Callable[[int], Sequence[Array]]
# Compiles a variant, and spoils the outputs that an earlier one has left.
Prepare = Callable[[], Call]

POISON = 0x7B


@dataclass(frozen=True)
class Setting:
    device: Device
    libraries: Libraries

    @property
    def is_cuda(self) -> bool:
        return self.device.backend == "cuda"

    @property
    def threads(self) -> int:
        return len(os.sched_getaffinity(0))


class Peer(ABC):
    """Its constructor takes a Setting, and raises if the peer is absent."""

    version: str
    # If so, the time of a first call says nothing about the next.
    compiles_on_first_call = False

    @abstractmethod
    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        """Each way to compute the row, by name."""

    @abstractmethod
    def download(self, array: Array) -> Array:
        """As a NumPy array of one of problem.DTYPES."""

    def finish(self, outputs: Sequence[Array]) -> None:  # noqa: B027
        """Waits for the calls so far, of which the last gave `outputs`."""

    def release(self) -> None:  # noqa: B027
        """Gives back the device memory that it keeps for reuse, after a row."""

    def time(self, work: Callable[[], Sequence[Array]]) -> float:
        """In seconds, until the device has finished."""
        start = time.perf_counter()
        self.finish(work())
        return time.perf_counter() - start
