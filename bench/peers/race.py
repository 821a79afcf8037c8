"""Times Sweep, the floor and the peers on one row, in turns."""

import os
import random
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..process import wait_until_idle
from ..results import Timing
from ..rows import Row
from ..timer import Timer
from .contest import Contest
from .expected import Expected
from .peer import Peer
from .problem import Problem, take_views

ROUNDS = 7


def race(timer: Timer, peers: Mapping[str, Peer], row: Row) -> Timing:
    problem = Problem.generate(row, rotates=not timer.quick)
    timer = replace(timer, seconds=timer.seconds / ROUNDS)
    with ExitStack() as stack:
        # The files are gone before the timing, or the disk would be busy with them.
        with tempfile.TemporaryDirectory() as folder:
            inputs = [Path(folder, f"in{i}.npy") for i in range(len(row.shapes))]
            for path, array in zip(
                inputs, take_views(row, problem.storage), strict=True
            ):
                np.save(path, np.ascontiguousarray(array))
            count = len(row.workload.operator.outputs) if peers else 0
            outputs = [Path(folder, f"out{i}.npy") for i in range(count)]
            sweep = stack.enter_context(timer.start(row, inputs, outputs))
            expected = [Expected(np.load(path), problem.tolerance) for path in outputs]

        contest = Contest(peers, problem, expected, checks_all=timer.quick)
        # None stands for Sweep and the floor.
        order = [None, *contest.finalists]
        for _ in range(ROUNDS):
            random.shuffle(order)
            for title in order:
                wait_until_idle([os.getpid(), sweep.pid])
                if title is None:
                    timing = sweep.take_turn()
                else:
                    contest.take_turn(title, timer.seconds)
    return replace(timing, attempts=contest.list_attempts())
