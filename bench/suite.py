"""Runs tables A, B and C, and writes their reports and the plot."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from pathlib import Path

from .measure import against_peers, measure
from .peers.registry import Roster, load_peers
from .process import ToolError, show_progress
from .report import Report
from .results import Result, Timing
from .rows import Row
from .tables import format_peers, format_rewrites
from .timer import Timer


@dataclass
class Suite:
    timer: Timer
    build: str
    folder: Path
    peers: Collection[str]
    # Keeps the rows that an earlier run left in the folder.
    resumes: bool
    results: dict[str, list[Result]] = field(default_factory=dict)

    @cached_property
    def _roster(self) -> Roster:
        try:
            roster = load_peers(self.peers, self.timer.device, self.timer.libraries)
        except ImportError as error:
            raise ToolError(f"tables B and C need NumPy: {error}") from error
        for title, reason in roster.absent.items():
            show_progress(f"{title} is absent: {reason}")
        return roster

    def _save(self, report: Report, results: Sequence[Result]) -> str:
        if report.table == "A":
            return report.save(results, format_rewrites(results))
        present, absent = self._roster.present, self._roster.absent
        notes = {title: peer.version for title, peer in present.items()}
        notes |= {title: f"absent ({reason})" for title, reason in absent.items()}
        return report.save(results, format_peers(results, list(present)), notes)

    def run(self, table: str, rows: Sequence[Row], seconds: float = inf) -> bool:
        """Starts no row after `seconds`. Returns whether every row that ran passed."""
        end = time.monotonic() + seconds
        report = Report(table, self.timer, self.build, self.folder)
        results = self.results[table] = report.load(rows) if self.resumes else []
        left = [row for row in rows if all(row != kept.listed for kept in results)]
        time_row = (
            self.timer.time
            if table == "A"
            else against_peers(self.timer, self._roster.present)
        )
        for result in measure(left, self.timer, time_row):
            results.append(result)
            results.sort(key=lambda result: rows.index(result.listed))
            # After each row, so that it survives a crash or a time limit.
            self._save(report, results)
            if time.monotonic() > end:
                break
        print(self._save(report, results), flush=True)
        if table != "A":
            self._plot()
        return all(isinstance(result.timing, Timing) for result in results)

    def _plot(self) -> None:
        try:
            from .plot import plot
        except ImportError as error:
            show_progress(f"There is no plot: {error}")
            return
        tables = {name: rows for name, rows in self.results.items() if name != "A"}
        device = self.timer.device
        plot(tables, f"{device.name} ({device.description})", self.folder / "peers.png")
