"""Runs tools, and turns their failures into messages."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn, TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class ToolError(Exception):
    """A failure that its message explains without a traceback."""


def describe_exit(command: Command, status: int, errors: str) -> ToolError:
    name = Path(command[0]).name
    return ToolError(f"{name} ended with status {status}\n{errors.strip()}")


def run(command: Command, env: Mapping[str, str] | None = None) -> str:
    """Gives the standard output. `env` adds to this process's environment."""
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            check=False,
        )
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise describe_exit(command, done.returncode, done.stderr)
    return done.stdout


def map_in_parallel(
    function: Callable[[Item], Outcome], items: Iterable[Item]
) -> list[Outcome]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))


def _is_running(task: Path) -> bool:
    try:
        return (task / "stat").read_text().rpartition(")")[2].split()[0] == "R"
    except OSError:
        return False


def wait_until_idle(pids: Sequence[int], seconds: float = 0.5) -> None:
    """Until no thread of these processes but the caller runs, for thread pools spin."""
    own, end = str(threading.get_native_id()), time.monotonic() + seconds
    while time.monotonic() < end and any(
        task.name != own and _is_running(task)
        for pid in pids
        for task in Path(f"/proc/{pid}/task").iterdir()
    ):
        time.sleep(0.001)


def describe_error(error: Exception) -> str:
    """In one line."""
    return f"{type(error).__name__}: {' '.join(str(error).split())}"[:300]


def show_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def exit_with(main: Callable[[], bool]) -> NoReturn:
    """`main` returns whether everything passed."""
    try:
        sys.exit(0 if main() else 1)
    except ToolError as error:
        sys.exit(f"error: {error}")
