"""Times one variant of one peer."""

import resource
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from statistics import median

from .peer import Call, Peer
from .problem import Array

# Long enough to hide the wait for the device at its end.
BATCH_SECONDS = 0.01


def _get_system_seconds() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_stime


@dataclass
class Runner:
    peer: Peer
    call: Call
    copies: int
    calls: int = 0
    # Of the latest call.
    outputs: Sequence[Array] = ()
    # The seconds of one call: roughly, and in each batch of its turns.
    estimate: float = inf
    samples: list[float] = field(default_factory=list)

    def _time(self, calls: int) -> float:
        def work() -> Sequence[Array]:
            for _ in range(calls):
                # Freed first, so that the call can reuse their memory.
                self.outputs = ()
                self.outputs = self.call(self.calls % self.copies)
                self.calls += 1
            return self.outputs

        return self.peer.time(work) / calls

    def _time_batch(self) -> float:
        return self._time(ceil(BATCH_SECONDS / self.estimate))

    def try_out(self, hopeless: float = inf) -> float:
        """Stops after one call that takes `hopeless` seconds, unless it warmed up."""
        before = _get_system_seconds()
        first = self._time(1)
        faulted = _get_system_seconds() - before > first / 4
        warmed_up = faulted or self.peer.compiles_on_first_call
        self.estimate = first
        if warmed_up or first < hopeless:
            self.estimate = min(first, self._time(1))
        if self.estimate < BATCH_SECONDS:
            self._time(self.copies)
            self.estimate = median(self._time_batch() for _ in range(3))
        return self.estimate

    def take_turn(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.samples.append(self._time_batch())
        while time.monotonic() < end:
            self.samples.append(self._time_batch())
        self.outputs = ()
