# RUN: env PYTHONPATH=%sweep_src %python %s

"""The benchmark rejects a wrong peer, and says when a target is missed."""

import unittest
from functools import partial
from itertools import islice

import numpy as np

from bench.device import Device
from bench.peers.contest import Contest
from bench.peers.expected import Expected
from bench.peers.peer import Peer
from bench.peers.problem import Problem
from bench.random_rows import LEAST_BYTES, MOST_BYTES, draw_rows, parse_case
from bench.results import Attempt, Result, Timing
from bench.rows import TABLE_B
from bench.targets import judge

HOST = Device("host", "host", "")
(SCAN,) = (row for row in TABLE_B if row.key == "scan_f32")


class Scans(Peer):
    def list_variants(self, problem):
        (x,) = problem.storage
        formulas = {
            "exclusive": lambda _: [x.cumsum() - x],
            "widened": lambda _: [x.cumsum(dtype=np.float64)],
            "crashing": lambda _: [x.cumsum(axis=1)],
            "right": lambda _: [x.cumsum()],
        }
        for name, call in formulas.items():
            yield name, partial(lambda call: call, call)

    def download(self, array):
        return array


class Peers(unittest.TestCase):
    def test_only_a_right_variant_counts(self):
        problem = Problem.generate(SCAN.halve(1 << 16), rotates=False)
        exact = problem.storage[0].cumsum(dtype=np.float64).astype(np.float32)
        contest = Contest(problem, [Expected(exact, problem.tolerance)], False)
        # The wrong ones won the heat.
        heat = {"exclusive": 1, "widened": 2, "crashing": 3, "right": 4}
        contest.enter("peer", Scans(), heat)
        attempts = contest.list_attempts()
        self.assertEqual([a.variant for a in attempts if a.chosen], ["right"])
        self.assertEqual([a.variant for a in attempts if a.fault], list(heat)[:3])

    def test_tolerance(self):
        expected = Expected(np.float32([100, 1]), 0.01)
        self.assertFalse(expected.find_fault(np.float32([100, 1.9])))
        for wrong in (2.1, np.nan):
            self.assertTrue(expected.find_fault(np.float32([100, wrong])))


class Targets(unittest.TestCase):
    def judge_scan(self, floor_us, peer_us):
        peer = Attempt("peer", "variant", peer_us, chosen=True)
        timing = Timing(1, {"whole": 100}, {"copy": floor_us}, [], [peer])
        return [v.holds for v in judge("B", [Result(SCAN, SCAN, timing)], HOST)]

    def test_each_side_of_a_limit(self):
        self.assertEqual(self.judge_scan(81, 96), [True, None, True])
        self.assertEqual(self.judge_scan(79, 94), [False, None, False])


class RandomRows(unittest.TestCase):
    def test_each_is_large_and_can_be_repeated(self):
        for row in islice(draw_rows(1), 500):
            self.assertTrue(LEAST_BYTES < row.input_bytes <= MOST_BYTES, row.key)
            self.assertEqual(parse_case(row.key), row)

    def test_a_seed_decides_them(self):
        first, again, other = (list(islice(draw_rows(s), 9)) for s in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


if __name__ == "__main__":
    unittest.main()
