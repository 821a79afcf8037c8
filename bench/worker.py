"""A tool that serves many requests, and is started again after a failure."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from io import BufferedReader
from typing import NoReturn

from .process import Command, describe_exit


class Worker:
    def __init__(self, command: Command, env: Mapping[str, str]) -> None:
        """`env` adds to this process's environment."""
        self._command, self._env = command, env
        self._process: subprocess.Popen[bytes] | None = None

    def __del__(self) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._get_process().pid

    def _get_process(self) -> subprocess.Popen[bytes]:
        if not self._process:
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            self._process = subprocess.Popen(
                self._command,
                env={**os.environ, **self._env},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                pipesize=1 << 20,
            )
        return self._process

    def _get_output(self) -> BufferedReader:
        output = self._get_process().stdout
        assert isinstance(output, BufferedReader)
        return output

    def _fail(self) -> NoReturn:
        status = self._get_process().wait()
        self._errors.seek(0)
        errors = self._errors.read().decode(errors="replace")
        self.stop()
        raise describe_exit(self._command, status, errors)

    def write(self, data: bytes | memoryview) -> None:
        pipe = self._get_process().stdin
        assert pipe
        try:
            pipe.write(data)
            pipe.flush()
        except BrokenPipeError:
            self._fail()

    def read_line(self) -> bytes:
        return self._get_output().readline() or self._fail()

    def read_into(self, buffer: memoryview) -> None:
        if self._get_output().readinto(buffer) != buffer.nbytes:
            self._fail()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            # Leaving the process closes its pipes, which may hold unsent bytes.
            with suppress(BrokenPipeError), self._errors, process:
                process.kill()
