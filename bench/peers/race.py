"""Times Sweep, the floor and the peers on one row, in turns."""

import os
import random
from collections.abc import Mapping
from dataclasses import replace
from math import inf

import numpy as np

from ..process import wait_until_idle
from ..results import Timing
from ..rows import Row
from ..timer import Timer
from .contest import Contest
from .expected import Expected
from .heats import run_heats
from .peer import Peer
from .problem import Array, Problem, take_views

ROUNDS = 7


def _get_bytes(array: Array) -> memoryview:
    return memoryview(np.ascontiguousarray(array).reshape(-1).view(np.uint8))


def race(timer: Timer, peers: Mapping[str, Peer], row: Row) -> Timing:
    heats = run_heats(peers, row, timer.device)
    problem = Problem.generate(row, rotates=not timer.quick)
    inputs = list(map(_get_bytes, take_views(row, problem.storage)))
    outputs = problem.allocate_outputs()
    with timer.take_turns(
        row, inputs, [*map(_get_bytes, outputs)], ROUNDS
    ) as take_turn:
        expected = [Expected(values, problem.tolerance) for values in outputs]
        contest = Contest(problem, expected, checks_all=timer.quick)
        # With the likely winner first, the hopeless show after one call.
        for title in sorted(
            peers, key=lambda t: min(heats.get(t, {}).values(), default=inf)
        ):
            contest.enter(title, peers[title], heats.get(title, {}))
        # None stands for Sweep and the floor.
        order = [None, *contest.list_finalists()]
        for _ in range(ROUNDS):
            random.shuffle(order)
            for runner in order:
                wait_until_idle([os.getpid(), timer.worker.pid])
                if runner:
                    runner.take_turn(timer.seconds / ROUNDS)
                else:
                    timing = take_turn()
    return replace(timing, attempts=contest.list_attempts())
