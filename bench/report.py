"""Saves a table's results as Markdown and JSON, and reads them back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from .measure import fit
from .results import Result, Timing
from .rows import Row
from .tables import format_verdicts
from .targets import judge
from .timer import Timer


@dataclass(frozen=True)
class Report:
    # A key of rows.TABLES, or "random".
    table: str
    timer: Timer
    # What the libraries were compiled for.
    build: str
    folder: Path

    def _get_path(self, suffix: str) -> Path:
        return self.folder / f"table-{self.table.lower()}{suffix}"

    @property
    def _conditions(self) -> dict[str, object]:
        device = asdict(self.timer.device)
        return {"device": device, "build": self.build, "quick": self.timer.quick}

    def save(
        self,
        results: Sequence[Result],
        table: str,
        notes: Mapping[str, str] | None = None,
    ) -> str:
        """Gives the Markdown, which has `table` between a title and the targets."""
        device = self.timer.device
        title = f"Table {self.table} on {device.name} ({device.description}), built for {self.build}."
        verdicts = []
        if self.timer.quick:
            title += " Quick mode: small inputs that stay in the cache."
        else:
            verdicts = judge(self.table, results, device)
        lines = "".join(f"- {name}: {note}\n" for name, note in (notes or {}).items())
        parts = [f"{title}\n", lines, table, format_verdicts(verdicts)]
        markdown = "\n".join(filter(None, parts))
        document = self._conditions | {
            "notes": notes or {},
            "targets": list(map(asdict, verdicts)),
            "rows": [result.to_json() for result in results],
        }
        self._get_path(".md").write_text(markdown)
        self._get_path(".json").write_text(json.dumps(document, indent=2) + "\n")
        return markdown

    def load(self, rows: Sequence[Row]) -> list[Result]:
        """Those of `rows` that were measured under the same conditions."""
        path = self._get_path(".json")
        document = json.loads(path.read_text()) if path.exists() else {}
        if any(document.get(key) != value for key, value in self._conditions.items()):
            return []
        saved = {row["label"]: row for row in document["rows"] if "error" not in row}
        return [
            Result(row, fit(row, self.timer), Timing.from_json(saved[row.label]))
            for row in rows
            if row.label in saved
        ]
