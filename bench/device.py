"""Finds a device through sweep-run."""

from dataclasses import dataclass
from pathlib import Path

from .process import ToolError, run


@dataclass(frozen=True)
class Device:
    name: str
    target: str
    description: str

    @property
    def backend(self) -> str:
        return self.target.partition(":")[0]

    @property
    def index(self) -> int:
        """Among the devices of its back end."""
        return int(self.name.partition(":")[2] or 0)

    @property
    def is_cpu(self) -> bool:
        return self.backend == "host" or self.target == "opencl:cpu"


def find_device(tools: Path, name: str | None) -> Device:
    """Without a name, gives the best device."""
    for line in run([tools / "sweep-run", "--list-devices"]).splitlines():
        device = Device(*line.split(maxsplit=2))
        if name is None or name.removesuffix(":0") == device.name:
            if device.target == "unavailable":
                raise ToolError(f"device '{name}' is unavailable: {device.description}")
            return device
    raise ToolError(f"there is no device '{name}'; see sweep-run --list-devices")
