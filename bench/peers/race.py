"""Times Sweep, the floor and the peers on one row, in turns."""

import os
import random
from collections.abc import Callable, Mapping, Sequence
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
from .runner import Runner

ROUNDS = 7


def get_bytes(array: Array) -> memoryview:
    return memoryview(np.ascontiguousarray(array).reshape(-1).view(np.uint8))


def alternate(
    timer: Timer, take_turn: Callable[[], Timing], runners: Sequence[Runner]
) -> Timing:
    # None stands for Sweep and the floor.
    order = [None, *runners]
    for _ in range(ROUNDS):
        random.shuffle(order)
        for runner in order:
            wait_until_idle([os.getpid(), timer.worker.pid])
            if runner:
                runner.take_turn(timer.seconds / ROUNDS)
            else:
                timing = take_turn()
    return timing


def race(timer: Timer, peers: Mapping[str, Peer], row: Row) -> Timing:
    heats = run_heats(peers, row, timer.device)
    problem = Problem.generate(row, rotates=not timer.quick)
    inputs = list(map(get_bytes, take_views(row, problem.storage)))
    outputs = problem.allocate_outputs()
    with timer.take_turns(row, inputs, [*map(get_bytes, outputs)], ROUNDS) as take_turn:
        expected = [Expected(values, problem.tolerance) for values in outputs]
        contest = Contest(problem, expected, checks_all=timer.quick)
        # With the likely winner first, the hopeless show after one call.
        for title in sorted(
            peers, key=lambda t: min(heats.get(t, {}).values(), default=inf)
        ):
            contest.enter(title, peers[title], heats.get(title, {}))
        timing = alternate(timer, take_turn, contest.list_finalists())
    return replace(timing, attempts=contest.list_attempts())
