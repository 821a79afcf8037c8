"""Finds each peer's fastest correct variant of a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf
from statistics import median

from ..process import describe_error
from ..results import Attempt
from .expected import Expected, find_fault
from .heats import Heat
from .peer import Peer, Prepare
from .problem import Problem
from .runner import BATCH_SECONDS, Runner

# What takes this many times as long as the best peer is called only once.
HOPELESS = 2
# A variant that was this far behind a correct one in the heat is not called at all,
# unless it was so quick there that a call costs little.
OUTRUN = 1.1
QUICK_HEAT_SECONDS = 0.004


@dataclass
class Contest:
    problem: Problem
    expected: Sequence[Expected]
    # Otherwise a variant is checked only if it is its peer's fastest so far.
    checks_all: bool
    _attempts: list[Attempt] = field(default_factory=list)
    # Each peer's best variant so far.
    _leaders: dict[str, tuple[str, Runner]] = field(default_factory=dict)

    @property
    def _hopeless(self) -> float:
        times = (runner.estimate for _, runner in self._leaders.values())
        return max(HOPELESS * min(times, default=inf), BATCH_SECONDS)

    def enter(self, title: str, peer: Peer, heat: Heat) -> None:
        try:
            variants = dict(peer.list_variants(self.problem))
        except Exception as error:
            self._attempts.append(Attempt(title, "all", None, describe_error(error)))
            return
        limit = inf
        for name in sorted(variants, key=lambda name: heat.get(name, inf)):
            if heat.get(name, 0) <= max(limit, QUICK_HEAT_SECONDS):
                self._attempts.append(self._try(title, peer, name, variants[name]))
            if title in self._leaders:
                limit = min(limit, OUTRUN * heat.get(name, inf))

    def _try(self, title: str, peer: Peer, name: str, prepare: Prepare) -> Attempt:
        leader, fault = self._leaders.get(title), ""
        try:
            runner = Runner(peer, prepare(), self.problem.copies)
            seconds = runner.try_out(self._hopeless)
            leads = not leader or seconds < leader[1].estimate
            if leads or self.checks_all:
                outputs = [peer.download(array) for array in runner.outputs]
                fault = find_fault(self.expected, outputs)
            runner.outputs = ()
        except Exception as error:
            return Attempt(title, name, None, describe_error(error))
        if leads and not fault:
            self._leaders[title] = name, runner
        return Attempt(title, name, seconds * 1e6, fault)

    def list_finalists(self) -> list[Runner]:
        runners = (runner for _, runner in self._leaders.values())
        return [runner for runner in runners if runner.estimate < self._hopeless]

    def list_attempts(self) -> list[Attempt]:
        """With the times of the finalists' turns."""

        def conclude(attempt: Attempt) -> Attempt:
            leader = self._leaders.get(attempt.peer)
            if not leader or leader[0] != attempt.variant:
                return attempt
            samples = leader[1].samples
            time_us = median(samples) * 1e6 if samples else attempt.time_us
            return replace(attempt, time_us=time_us, chosen=True, samples=len(samples))

        return list(map(conclude, self._attempts))
