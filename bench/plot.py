"""Draws each row's share of the floor, for Sweep and for its peers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .results import Result, Timing
from .rows import Row

SWEEP_COLOUR = "#a8cbe8"
# Told apart by shape too, for those who cannot by colour.
PEER_STYLES = [
    ("o", "#d55e00"),
    ("s", "#009e73"),
    ("^", "#7b3294"),
    ("D", "#e69f00"),
    ("v", "#333333"),
]
TIMES = "\N{MULTIPLICATION SIGN}"
ROW_INCHES = 0.26
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Measured = Sequence[tuple[Row, Timing]]


def _format_extent(extent: int) -> str:
    for base in (2, 10):
        for power in range(5, 40):
            if base**power == extent and extent >= 1 << 16:
                return f"{base}{str(power).translate(SUPERSCRIPTS)}"
    return str(extent)


def _draw(axes: Any, rows: Measured, peers: Sequence[str]) -> None:
    places = range(len(rows))
    shares = [timing.efficiency for _, timing in rows]
    axes.barh(places, shares, 0.72, color=SWEEP_COLOUR, label="Sweep", zorder=2)
    for peer, (marker, colour) in zip(peers, PEER_STYLES, strict=False):
        points = {
            place: timing.floor_us / timing.peers_us[peer]
            for place, (_, timing) in enumerate(rows)
            if peer in timing.peers_us
        }
        style = {"marker": marker, "color": colour, "s": 18, "zorder": 3}
        axes.scatter(list(points.values()), list(points), label=peer, **style)
    axes.axvline(1, color="#555555", linewidth=0.8, zorder=2)
    labels = [
        f"{row.work}, {TIMES.join(map(_format_extent, row.shapes[0]))}"
        for row, _ in rows
    ]
    axes.set_yticks(places, labels, fontsize=8.5)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    speedups = [f"{t.speedup:.1f}x" if t.speedup else "" for _, t in rows]
    right = axes.secondary_yaxis("right")
    right.set_yticks(places, speedups, fontsize=8.5)
    for side in (axes, right):
        side.tick_params(axis="y", length=0)
        side.spines[:].set_visible(False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="#e4e4e4", zorder=0)


def plot(tables: Mapping[str, Sequence[Result]], device: str, path: Path) -> None:
    measured = {
        name: rows
        for name, results in tables.items()
        if (
            rows := [(r.row, r.timing) for r in results if isinstance(r.timing, Timing)]
        )
    }
    if not measured:
        return
    peers = sorted(
        {peer for rows in measured.values() for _, t in rows for peer in t.peers_us}
    )
    heights = [len(rows) for rows in measured.values()]
    size = (9, ROW_INCHES * sum(heights) + 0.5 * len(heights) + 1.2)
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(
        len(heights), sharex=True, squeeze=False, height_ratios=heights
    )[:, 0]
    for axes, (name, rows) in zip(panels, measured.items(), strict=True):
        _draw(axes, rows, peers)
        axes.set_title(f"Table {name}", loc="left", fontsize=10, fontweight="bold")
        axes.set_title("Sweep over the best peer", loc="right", fontsize=8.5, x=1.06)
    panels[-1].set_xlim(left=0)
    panels[-1].set_xlabel(f"Share of the memory floor (more is faster)\non {device}")
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=len(peers) + 1,
        frameon=False,
    )
    figure.savefig(path, dpi=130)
