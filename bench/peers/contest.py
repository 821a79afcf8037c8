"""Finds each peer's fastest correct variant of a row, and times it in turns."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, inf
from statistics import median

from ..process import describe_error
from ..results import Attempt
from .expected import Expected, find_fault
from .peer import Call, Peer, Prepare
from .problem import Array, Problem

# What takes this many times as long as the best peer is timed only once.
HOPELESS = 2.5
# A first call this long is not mostly warm-up.
LONG_SECONDS = 0.1
# Long enough to hide the wait for the device at its end.
BATCH_SECONDS = 0.01


@dataclass
class Runner:
    """One variant of one peer."""

    peer: Peer
    call: Call
    copies: int
    calls: int = 0
    outputs: Sequence[Array] = ()
    samples: list[float] = field(default_factory=list)

    def time(self, calls: int) -> float:
        """The seconds of one call in a batch."""

        def work() -> Sequence[Array]:
            for _ in range(calls):
                # Freed first, so that the call can reuse their memory.
                self.outputs = ()
                self.outputs = self.call(self.calls % self.copies)
                self.calls += 1
            return self.outputs

        return self.peer.time(work) / calls

    def time_batch(self, estimate: float) -> float:
        return self.time(ceil(BATCH_SECONDS / estimate))


class Contest:
    def __init__(
        self,
        peers: Mapping[str, Peer],
        problem: Problem,
        expected: Sequence[Expected],
        *,
        checks_all: bool,
    ) -> None:
        """Unless it `checks_all`, a variant is checked only if it leads its peer."""
        self._problem, self._expected = problem, expected
        self._checks_all = checks_all
        self._attempts: list[Attempt] = []
        # Each peer's best so far, with the seconds of its trial.
        self._leaders: dict[str, tuple[float, str, Runner]] = {}
        for title, peer in peers.items():
            try:
                for variant, prepare in peer.list_variants(problem):
                    self._attempts.append(self._try(title, peer, variant, prepare))
            except Exception as error:
                self._attempts.append(
                    Attempt(title, "setting up", None, describe_error(error))
                )

    @property
    def _cutoff(self) -> float:
        times = (seconds for seconds, _, _ in self._leaders.values())
        return HOPELESS * min(times, default=inf)

    def _try(self, title: str, peer: Peer, variant: str, prepare: Prepare) -> Attempt:
        try:
            runner = Runner(peer, prepare(), self._problem.copies)
            seconds = runner.time(1)
            if peer.compiles_on_first_call:
                seconds = runner.time(1)
            elif seconds < max(self._cutoff, LONG_SECONDS):
                seconds = min(seconds, runner.time(1))
            if seconds < BATCH_SECONDS:
                runner.time(runner.copies)
                seconds = median(runner.time_batch(seconds) for _ in range(3))

            leads = title not in self._leaders or seconds < self._leaders[title][0]
            fault = ""
            if leads or self._checks_all:
                outputs = [peer.download(array) for array in runner.outputs]
                fault = find_fault(self._expected, outputs)
            runner.outputs = ()
        except Exception as error:
            return Attempt(title, variant, None, describe_error(error))
        if leads and not fault:
            self._leaders[title] = (seconds, variant, runner)
        return Attempt(title, variant, seconds * 1e6, fault)

    @property
    def finalists(self) -> list[str]:
        cutoff = max(self._cutoff, BATCH_SECONDS)
        return [title for title, leader in self._leaders.items() if leader[0] < cutoff]

    def take_turn(self, title: str, seconds: float) -> None:
        estimate, _, runner = self._leaders[title]
        end = time.monotonic() + seconds
        runner.samples.append(runner.time_batch(estimate))
        while time.monotonic() < end:
            runner.samples.append(runner.time_batch(estimate))
        runner.outputs = ()

    def list_attempts(self) -> list[Attempt]:
        def conclude(attempt: Attempt) -> Attempt:
            leader = self._leaders.get(attempt.peer)
            if not leader or leader[1] != attempt.variant:
                return attempt
            seconds, _, runner = leader
            time_us = median(runner.samples or [seconds]) * 1e6
            samples = len(runner.samples)
            return replace(attempt, time_us=time_us, chosen=True, samples=samples)

        return list(map(conclude, self._attempts))
