"""Decides from timings which candidates win, and writes the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median
from textwrap import wrap

from ..markdown import format_table
from ..rows import Row
from .candidates import Pack, Tuning, format_tuning, parse_tuning

# Copies of one library can agree by chance.
LEAST_NOISE = 1.01
# In a report only if a class could not be checked or timed.
FAILED = "FAILED"


@dataclass(frozen=True)
class Times:
    """One shape class's, in microseconds."""

    baselines: Sequence[float]
    candidates: Mapping[str, float]

    @property
    def noise(self) -> float:
        return max(self.baselines) / min(self.baselines)

    def get_speedup(self, candidate: str) -> float:
        return median(self.baselines) / self.candidates[candidate]


def get_noise(classes: Sequence[Times]) -> float:
    return max(LEAST_NOISE, geometric_mean(times.noise for times in classes))


def get_speedup(candidate: str, classes: Sequence[Times]) -> float:
    return geometric_mean(times.get_speedup(candidate) for times in classes)


def find_winner(candidates: Sequence[str], classes: Sequence[Times]) -> str | None:
    best = max(candidates, key=lambda own: get_speedup(own, classes))
    return best if get_speedup(best, classes) > get_noise(classes) else None


def format_line(target: str, tuning: Tuning) -> str:
    """As clang-format wraps it, in pieces that C joins."""
    head = f'TUNING("{target}", '
    pieces = wrap(
        format_tuning(tuning).replace(",", ", "), 76 - len(head), break_on_hyphens=False
    )
    literals = (f'"{piece.replace(" ", "")}"' for piece in pieces)
    return head + ("\n" + " " * len(head)).join(literals) + ")"


def write_report(pack: Pack, results: Mapping[Row, Times | str]) -> str:
    """A class that failed has its message as its result."""
    rows, winners = [], []
    for grid, candidates in pack.candidates.items():
        classes = [
            own for row in grid.classes if isinstance(own := results[row], Times)
        ]
        if len(classes) < len(grid.classes):
            rows.append([",".join(grid.settings), FAILED])
            continue
        if winner := find_winner(candidates, classes):
            winners.append(winner)
        for candidate in candidates:
            each = [times.get_speedup(candidate) for times in classes]
            worst = grid.classes[each.index(min(each))]
            rows.append(
                [
                    candidate,
                    f"{get_speedup(candidate, classes):.3f}",
                    f"{get_noise(classes):.3f}",
                    f"{min(each):.3f} on {worst.work}",
                    "wins" * (candidate == winner),
                ]
            )
    text = f"The present tuning is {format_tuning(pack.present)}.\n\n"
    text += format_table(["Candidate", "Speedup", "Noise", "Worst", "Verdict"], rows)
    for row, result in results.items():
        if isinstance(result, str):
            text += f"\n{row.label} failed: {result}\n"
    if not winners:
        return (
            f"{text}\nNo candidate beats the present tuning by more than the noise.\n"
        )
    line = format_line(pack.target, pack.present | parse_tuning(",".join(winners)))
    text += f"\nFor the end of lib/Target/Tunings.def:\n\n```\n{line}\n```\n"
    if len(winners) > 1:
        text += "\nThe winners were not timed together, so build and tune again.\n"
    return text
