"""Measures rows one after another."""

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from .process import ToolError, show_progress
from .results import Result, Timing
from .rows import Row
from .timer import Timer

if TYPE_CHECKING:
    from .peers.peer import Peer

CPU_INPUT_BYTES = 512 << 20
QUICK_INPUT_BYTES = 4 << 20


def fit(row: Row, timer: Timer) -> Row:
    if timer.quick:
        return row.halve(QUICK_INPUT_BYTES)
    return row.shrink(CPU_INPUT_BYTES) if timer.device.is_cpu else row


def against_peers(timer: Timer, peers: Mapping[str, "Peer"]) -> Callable[[Row], Timing]:
    # Only this needs NumPy.
    from .peers.race import race

    def time_row(row: Row) -> Timing:
        try:
            return race(timer, peers, row)
        finally:
            gc.collect()
            for peer in peers.values():
                peer.release()

    return time_row


def _summarize(timing: Timing) -> str:
    summary = f"{timing.time_us:.2f} us, {timing.efficiency:.0%} of the floor"
    if peer := timing.best_peer:
        summary += f", {timing.speedup:.2f}x {peer.peer} ({peer.variant})"
    return summary


def measure(
    rows: Sequence[Row], timer: Timer, time_row: Callable[[Row], Timing]
) -> Iterator[Result]:
    """A row that fails does not stop the rest."""
    for number, listed in enumerate(rows, 1):
        row, start = fit(listed, timer), time.monotonic()
        timing: Timing | str
        try:
            timing = time_row(row)
            summary = _summarize(timing)
        except ToolError as error:
            timing = summary = str(error)
        seconds = time.monotonic() - start
        show_progress(f"[{number}/{len(rows)}, {seconds:.0f} s] {row.label}: {summary}")
        yield Result(listed, row, timing)
