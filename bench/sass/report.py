"""Writes launches as a Markdown table, and their paths as listings."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..markdown import format_table
from ..rows import format_shape
from .figures import Launch, count_in_flight
from .hot_path import HotPath

HEADINGS = [
    "Work",
    "Shape",
    "Kernel",
    "Grid",
    "Registers",
    "Shared (B)",
    "Occupancy",
    "Spills",
    "Loads (bits)",
    "In flight per SM (KiB)",
    "Elements",
    "Instructions per element",
    "Trip",
]

LEGEND = """\
Every figure is read from the code, and none is measured; docs/tuning.md defines them.
Elements are one thread's: in one trip, through a loop or the whole kernel, and in all.
With fewer in all than in a trip, no tile is whole, and each element costs more.
Instructions run from the shortest path to the one with every exchange between threads.
Inner loops count once. A CUB line is the largest launch of one variant.
"""


def _format_spills(launch: Launch) -> str:
    text = f"{launch.kernel.stack_bytes} B"
    if launch.kernel.stack_bytes and launch.path:
        accesses = sum(own.name in ("LDL", "STL") for own in launch.path.fullest)
        text += f", {accesses} in the trip"
    return text


def _format_path(launch: Launch, path: HotPath) -> list[str]:
    elements = path.elements
    widths = Counter(8 * load.width for load in path.loads)
    counts = (f"{len(code) / elements:.1f}" for code in (path.shortest, path.fullest))
    return [
        " + ".join(f"{count} x {width}" for width, count in widths.most_common()),
        f"{count_in_flight(path) * launch.threads_per_unit / 1024:.1f}",
        f"{elements} of {launch.share:.0f}",
        " to ".join(dict.fromkeys(counts)),
        ("loop" if path.is_loop else "kernel")
        + f", {len(path.inner_loops)} inner" * bool(path.inner_loops),
    ]


def _format_launch(launch: Launch) -> list[str]:
    cells = [
        launch.title,
        f"{launch.groups} x {launch.threads}",
        str(launch.kernel.registers),
        str(launch.shared_bytes),
        f"{launch.resident} ({launch.occupancy:.0%})",
        _format_spills(launch),
    ]
    if launch.path:
        return cells + _format_path(launch, launch.path)
    return [*cells, "bulk copies" if launch.kernel.copies_in_bulk else "none"]


def format_launches(rows: Iterable[Sequence[Launch]]) -> str:
    lines = []
    for launches in rows:
        row = launches[0].row
        label = [row.work, format_shape(row.shapes[0])]
        for launch in launches:
            lines.append(label + _format_launch(launch))
            label = ["", ""]
    return format_table(HEADINGS, lines)


def format_paths(launch: Launch) -> str:
    """Marks the tile's loads with `>`."""
    path = launch.path
    if not path:
        return ""
    text = ""
    for name, code in [("shortest", path.shortest), ("fullest", path.fullest)]:
        if name == "shortest" or code != path.shortest:
            mix = Counter(own.name for own in code).most_common()
            text += f"\n### {launch.row.label}: {launch.title}, {name} path\n\n"
            text += f"{len(code)} instructions: "
            text += ", ".join(f"{count} {opcode}" for opcode, count in mix)
            text += "\n\n```\n"
            text += "".join(f"{' >'[own in path.loads]} {own}\n" for own in code)
            text += "```\n"
    if path.inner_loops:
        loops = (f"{size} at {header:05x}" for header, size in path.inner_loops.items())
        text += (
            f"\nThe fullest path's instructions in inner loops: {', '.join(loops)}\n"
        )
    return text
