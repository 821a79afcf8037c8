"""Writes results as Markdown and JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .libraries import REWRITES
from .measure import Bench, Result, Timing
from .rows import Row, format_shape

HEADINGS = [
    "Work",
    "Shape",
    "Time (us)",
    "GB/s",
    "Floor (us)",
    "Efficiency",
    "Over comparison",
    *(f"No {rewrite.removeprefix('sweep-')}" for rewrite in REWRITES),
]

LEGEND = """\
Efficiency is the floor's time over the row's; the floor of host time is an empty launch.
A "No ..." column is the time without that rewrite over the time with it, and `=` says
that both libraries are the same bytes, so that the ratio is only noise.
"""


def _format_figures(row: Row, timing: Timing) -> list[str]:
    times, time = timing.variants_us, timing.time_us
    return [
        f"{time:.2f}",
        "" if row.host_time else f"{timing.bytes_moved / time / 1e3:.1f}",
        f"{timing.floor_us:.2f}",
        f"{timing.efficiency:.0%}",
        f"{time / times['comparison']:.2f} {row.comparison.label}"
        if row.comparison
        else "",
        *(
            f"{times[rewrite] / time:.2f}" + " =" * (rewrite in timing.idle_rewrites)
            for rewrite in REWRITES
        ),
    ]


def _format_table(results: Sequence[Result]) -> str:
    lines = [HEADINGS]
    for result in results:
        cells = [result.row.work, format_shape(result.row.shapes[0])]
        if isinstance(result.timing, Timing):
            cells += _format_figures(result.row, result.timing)
        else:
            cells += ["failed"] + [""] * (len(HEADINGS) - len(cells) - 1)
        lines.append(cells)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(
        f"| {' | '.join(map(str.ljust, cells, widths))} |\n" for cells in lines
    )


def _to_json(result: Result) -> dict[str, object]:
    row, timing = result.row, result.timing
    fields: dict[str, object] = {
        "work": row.work,
        "workload": row.workload.name,
        "shapes": row.shapes,
        "comparison": row.comparison and row.comparison.label,
    }
    if isinstance(timing, str):
        return fields | {"error": timing}
    return fields | asdict(timing) | {"efficiency": timing.efficiency}


def report(results: Sequence[Result], bench: Bench, build: str, folder: Path) -> bool:
    """Prints the table and saves it in `folder`. Returns whether every row ran.

    `build` says what the libraries were compiled for.
    """
    title = f"Table A on {bench.device.name} ({bench.device.description}), built for {build}."
    if bench.quick:
        title += " Quick mode: small inputs that stay in the cache."
    markdown = f"{title}\n\n{_format_table(results)}\n{LEGEND}"
    document = {
        "device": asdict(bench.device),
        "build": build,
        "quick": bench.quick,
        "rows": [_to_json(result) for result in results],
    }
    print(markdown, end="", flush=True)
    (folder / "table-a.md").write_text(markdown)
    (folder / "table-a.json").write_text(json.dumps(document, indent=2) + "\n")
    return all(isinstance(result.timing, Timing) for result in results)
