"""Runs tools, and turns their failures into messages."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn, TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class ToolError(Exception):
    """A failure that its message explains without a traceback."""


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
        raise ToolError(
            f"{Path(command[0]).name} ended with status {done.returncode}\n{done.stderr.strip()}"
        )
    return done.stdout


def map_in_parallel(
    function: Callable[[Item], Outcome], items: Iterable[Item]
) -> list[Outcome]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))


def show_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def exit_with(main: Callable[[], bool]) -> NoReturn:
    """`main` returns whether everything passed."""
    try:
        sys.exit(0 if main() else 1)
    except ToolError as error:
        sys.exit(f"error: {error}")
