"""Ranks a peer's variants on a smaller problem, and remembers the ranking.

On a CPU, one call of every variant at full size would take most of a run's time.
"""

import hashlib
import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path

from ..device import Device
from ..rows import Row
from .cache import CACHE
from .peer import Peer
from .problem import Problem
from .runner import Runner

HEAT_BYTES = 48 << 20
# A variant that takes this long has lost.
HOPELESS_SECONDS = 0.1

# The seconds of each variant.
Heat = Mapping[str, float]


def _find_record(title: str, peer: Peer, row: Row, device: Device) -> Path:
    key = repr((title, peer.version, row, device)).encode()
    formulas = sorted(Path(__file__).with_name("formulas").glob("*.py"))
    for source in (Path(inspect.getfile(type(peer))), *formulas):
        key += source.read_bytes()
    return CACHE / "heats" / f"{hashlib.sha256(key).hexdigest()}.json"


def _run_heat(peer: Peer, problem: Problem) -> Heat:
    """A variant that fails comes last. If no other is right, its failure is reported."""
    heat = {}
    with suppress(Exception):
        variants = dict(peer.list_variants(problem))
        for name, prepare in variants.items() if len(variants) > 1 else ():
            heat[name] = inf
            with suppress(Exception):
                runner = Runner(peer, prepare(), problem.copies)
                heat[name] = runner.try_out(HOPELESS_SECONDS)
    return heat


def run_heats(peers: Mapping[str, Peer], row: Row, device: Device) -> dict[str, Heat]:
    """Gives none for a row that is small already, or for a GPU."""
    if not device.is_cpu or row.input_bytes <= HEAT_BYTES:
        return {}
    get_problem = cache(lambda: Problem.generate(row.halve(HEAT_BYTES), rotates=True))
    heats = {}
    for title, peer in peers.items():
        record = _find_record(title, peer, row, device)
        if not record.exists():
            heat = _run_heat(peer, get_problem())
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(json.dumps(heat))
        heats[title] = json.loads(record.read_text())
    return heats
