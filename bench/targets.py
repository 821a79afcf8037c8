"""The project's speed targets, each a ratio within one run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .device import Device
from .results import Result, Timing
from .rows import Row

LARGE_BYTES = 64 * 10**6


@dataclass(frozen=True)
class Verdict:
    target: str
    # None if no row that it covers has run.
    holds: bool | None
    detail: str = ""


def _judge(
    target: str,
    results: Sequence[Result],
    measure: Callable[[Timing], float | None],
    limit: float,
    *,
    at_most: bool = False,
) -> Verdict:
    """A row that failed misses its target."""
    figures, misses = [], []
    for result in results:
        if isinstance(result.timing, str):
            misses.append(f"{result.row.label} failed")
        elif (figure := measure(result.timing)) is not None:
            figures.append(figure)
            if figure > limit if at_most else figure < limit:
                misses.append(f"{result.row.label} ({figure:.2f})")
    if misses:
        return Verdict(target, False, "; ".join(misses))
    if not figures:
        return Verdict(target, None)
    worst = max(figures) if at_most else min(figures)
    return Verdict(target, True, f"worst {worst:.2f}")


def _where(results: Sequence[Result], test: Callable[[Row], bool]) -> list[Result]:
    return [result for result in results if test(result.row)]


def _near_floor(subject: str, results: Sequence[Result], share: float) -> Verdict:
    target = f"{subject} at {share:.0%} of the floor"
    return _judge(target, results, lambda timing: timing.efficiency, share)


def _not_behind(results: Sequence[Result], device: Device) -> Verdict:
    noise = 0.05 if device.is_cpu else 0.02
    target = f"No row behind the best peer ({noise:.0%} noise)"
    return _judge(target, results, lambda timing: timing.speedup, 1 - noise)


def _judge_a(results: Sequence[Result], device: Device) -> Iterator[Verdict]:
    limit = 1.05 if device.is_cpu else 1.02
    yield _judge(
        f"Above 64 MB, at most {limit} over the comparison",
        _where(results, lambda r: bool(r.comparison) and r.input_bytes > LARGE_BYTES),
        lambda timing: timing.time_us / timing.variants_us["comparison"],
        limit,
        at_most=True,
    )
    calls = _where(results, lambda row: row.host_time)
    if device.backend == "host":
        yield _judge(
            "A call on 64 elements under 1 us",
            _where(calls, lambda row: row.shapes == ((64,),)),
            lambda timing: timing.time_us,
            1,
            at_most=True,
        )
    elif not device.is_cpu:
        yield _judge(
            "Host time within 1 us of an empty launch",
            calls,
            lambda timing: timing.time_us - timing.floor_us,
            1,
            at_most=True,
        )


def _judge_b(results: Sequence[Result], device: Device) -> Iterator[Verdict]:
    yield _not_behind(results, device)
    reductions = _where(results, lambda row: not row.workload.scan)
    yield _near_floor("Reductions", reductions, 0.9)
    scans = _where(results, lambda row: row.workload.scan)
    yield _near_floor("Scans", scans, 0.8 if device.is_cpu else 0.85)


def _judge_c(results: Sequence[Result], device: Device) -> Iterator[Verdict]:
    factor = 3 if device.is_cpu else 2
    target = f"{factor}x the best peer in geometric mean"
    timings = [r.timing for r in results if isinstance(r.timing, Timing)]
    if speedups := [timing.speedup for timing in timings if timing.speedup]:
        mean = geometric_mean(speedups)
        holds = mean >= factor and len(timings) == len(results)
        yield Verdict(target, holds, f"{mean:.2f}x over {len(speedups)} rows")
    else:
        yield Verdict(target, None)
    yield _not_behind(results, device)
    if device.is_cpu:
        narrow = _where(results, lambda row: row.shapes == ((10**7, 8),))
        yield _near_floor("10^7 x 8", narrow, 0.8)
    else:
        large = _where(results, lambda row: row.input_bytes > LARGE_BYTES)
        yield _near_floor("Rows above 64 MB", large, 0.8)


def _judge_random(results: Sequence[Result], device: Device) -> Iterator[Verdict]:
    share = 0.5 if device.is_cpu else 0.6
    good = sum(
        isinstance(result.timing, Timing) and result.timing.efficiency >= share
        for result in results
    )
    target = f"Every case at {share:.0%} of the floor"
    yield Verdict(target, good == len(results), f"{good} of {len(results)} are")


JUDGES = {"A": _judge_a, "B": _judge_b, "C": _judge_c, "random": _judge_random}


def judge(table: str, results: Sequence[Result], device: Device) -> list[Verdict]:
    return list(JUDGES[table](results, device))
