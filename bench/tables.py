"""Shows results as Markdown tables, with their legends."""

from collections.abc import Callable, Iterable, Sequence

from .libraries import REWRITES
from .markdown import format_table
from .results import Result, Timing
from .rows import Row, format_shape
from .targets import Verdict

COMMON = ["Work", "Shape", "Time (us)", "GB/s"]

REWRITES_LEGEND = """\
Efficiency is the floor's time over the row's; the floor of host time is an empty launch.
A "No ..." column is the time without that rewrite over the time with it, and `=` says
that both libraries are the same bytes, so that the ratio is only noise.
"""

PEERS_LEGEND = """\
The speed-up is the best peer's time over Sweep's. A peer's column is the same for its
fastest correct variant; `~` marks one so far behind that it was not timed in turns.
"""


def _format(
    headings: Sequence[str],
    results: Iterable[Result],
    format_figures: Callable[[Row, Timing], Sequence[str]],
) -> str:
    def format_row(row: Row, timing: Timing | str) -> list[str]:
        cells = [row.work, format_shape(row.shapes[0])]
        if isinstance(timing, str):
            return [*cells, "failed"]
        rate = (
            "" if row.host_time else f"{timing.bytes_moved / timing.time_us / 1e3:.1f}"
        )
        return [*cells, f"{timing.time_us:.2f}", rate, *format_figures(row, timing)]

    rows = (format_row(result.row, result.timing) for result in results)
    return format_table([*COMMON, *headings], rows)


def format_rewrites(results: Sequence[Result]) -> str:
    def format_figures(row: Row, timing: Timing) -> list[str]:
        times, time = timing.variants_us, timing.time_us
        return [
            f"{timing.floor_us:.2f}",
            f"{timing.efficiency:.0%}",
            f"{time / times['comparison']:.2f} {row.comparison.label}"
            if row.comparison
            else "",
            *(
                f"{times[name] / time:.2f}" + " =" * (name in timing.idle_rewrites)
                for name in REWRITES
            ),
        ]

    headings = ["Floor (us)", "Efficiency", "Over comparison"]
    headings += [f"No {rewrite.removeprefix('sweep-')}" for rewrite in REWRITES]
    return f"{_format(headings, results, format_figures)}\n{REWRITES_LEGEND}"


def format_peers(results: Sequence[Result], peers: Sequence[str]) -> str:
    def format_figures(_: Row, timing: Timing) -> list[str]:
        best = timing.best_peer
        ratios = {
            attempt.peer: "~" * (not attempt.samples)
            + f"{attempt.time_us / timing.time_us:.2f}"
            for attempt in timing.attempts
            if attempt.chosen and attempt.time_us
        }
        return [
            f"{timing.efficiency:.0%}",
            f"{best.peer}, {best.variant}" if best else "none",
            f"{timing.speedup:.2f}x" if best else "",
            *(ratios.get(peer, "") for peer in peers),
        ]

    headings = ["Of the floor", "Best peer", "Speed-up", *peers]
    text = f"{_format(headings, results, format_figures)}\n{PEERS_LEGEND}"
    faults = [
        f"- {result.row.label}: {attempt.peer}, {attempt.variant}: {attempt.fault}\n"
        for result in results
        if isinstance(result.timing, Timing)
        for attempt in result.timing.attempts
        if attempt.fault
    ]
    if faults:
        text += f"\nThese variants do not count:\n\n{''.join(faults)}"
    return text


def format_least_efficient(results: Sequence[Result], count: int) -> str:
    def get_efficiency(result: Result) -> float:
        return 0 if isinstance(result.timing, str) else result.timing.efficiency

    def format_figures(row: Row, timing: Timing) -> list[str]:
        return [f"{timing.efficiency:.0%}", f"`--case {row.key}`"]

    worst = sorted(results, key=get_efficiency)[:count]
    text = _format(["Of the floor", "To repeat"], worst, format_figures)
    failed = [f"- `--case {r.row.key}`\n" for r in results if isinstance(r.timing, str)]
    return text + (f"\nThese failed:\n\n{''.join(failed)}" if failed else "")


def format_verdicts(verdicts: Sequence[Verdict]) -> str:
    words = {True: "holds", False: "MISSED", None: "not measured"}
    return "".join(
        f"- {verdict.target}: **{words[verdict.holds]}**"
        f"{f', {verdict.detail}' if verdict.detail else ''}\n"
        for verdict in verdicts
    )
