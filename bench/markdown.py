"""Lays out Markdown tables."""

from collections.abc import Iterable, Sequence


def format_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Pads rows that are short."""
    lines = [
        [*cells, *[""] * (len(headings) - len(cells))] for cells in (headings, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(
        f"| {' | '.join(map(str.ljust, cells, widths))} |\n" for cells in lines
    )
