"""What measuring a row gives."""

from dataclasses import asdict, dataclass, field
from typing import Any

from .rows import Row


@dataclass(frozen=True)
class Attempt:
    """One peer's one way to compute a row."""

    peer: str
    variant: str
    time_us: float | None
    # Why it does not count: an error, or a wrong result.
    fault: str = ""
    # The peer's fastest correct one.
    chosen: bool = False
    # Taken in turns with Sweep. Without any, the time is that of its trial.
    samples: int = 0


@dataclass(frozen=True)
class Timing:
    bytes_moved: int
    # By the names of `get_variants`.
    variants_us: dict[str, float]
    # By plain kernel: the time that the row's bytes take at its bandwidth.
    floors_us: dict[str, float]
    # The rewrites that leave the library the same, byte for byte.
    idle_rewrites: list[str]
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def time_us(self) -> float:
        return self.variants_us["whole"]

    @property
    def floor_us(self) -> float:
        return min(self.floors_us.values())

    @property
    def efficiency(self) -> float:
        return self.floor_us / self.time_us

    @property
    def peers_us(self) -> dict[str, float]:
        return {a.peer: a.time_us for a in self.attempts if a.chosen and a.time_us}

    @property
    def best_peer(self) -> Attempt | None:
        chosen = (attempt for attempt in self.attempts if attempt.chosen)
        return min(chosen, key=lambda attempt: attempt.time_us or 0, default=None)

    @property
    def speedup(self) -> float | None:
        """Over the best peer."""
        return min(self.peers_us.values()) / self.time_us if self.peers_us else None

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Timing":
        names = ("bytes_moved", "variants_us", "floors_us", "idle_rewrites")
        attempts = [Attempt(**attempt) for attempt in fields["attempts"]]
        return Timing(**{name: fields[name] for name in names}, attempts=attempts)


@dataclass(frozen=True)
class Result:
    # As the table lists it.
    listed: Row
    # As it ran, perhaps shrunk.
    row: Row
    # Or why the row failed.
    timing: Timing | str

    def to_json(self) -> dict[str, object]:
        row, timing = self.row, self.timing
        fields: dict[str, object] = {
            "label": self.listed.label,
            "workload": row.workload.name,
            "shapes": row.shapes,
            "comparison": row.comparison and row.comparison.label,
        }
        if isinstance(timing, str):
            return fields | {"error": timing}
        ratios = {"efficiency": timing.efficiency, "speedup": timing.speedup}
        return fields | ratios | asdict(timing)
