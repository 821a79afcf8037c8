"""Reads the kernels of a cubin, or of a library that embeds some."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..process import run

_INSTRUCTION = re.compile(
    r"/\*([0-9a-f]{4,})\*/\s+(?:@(\S+) )?([^\s;]+) *([^;]*?) *;.*\n\s*/\* (0x[0-9a-f]{16}) \*/"
)
_RESOURCES = re.compile(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)")
_WIDTHS = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16, "256": 32}
_NO_SCOREBOARD = 7


@dataclass(frozen=True)
class Instruction:
    address: int
    predicate: str
    opcode: str
    operands: str
    # The upper word of the encoding, which holds the scheduler's fields.
    control: int = _NO_SCOREBOARD << 46

    def __str__(self) -> str:
        predicate = f"@{self.predicate}" * bool(self.predicate)
        return f"{self.address:05x} {predicate:>6} {self.opcode} {self.operands}"

    @cached_property
    def name(self) -> str:
        return self.opcode.partition(".")[0]

    @property
    def width(self) -> int:
        """The bytes that one thread's memory access moves."""
        return next((_WIDTHS[m] for m in self.opcode.split(".") if m in _WIDTHS), 4)

    @property
    def is_coherent(self) -> bool:
        """Workgroups talk through such accesses, so they are not the arrays'."""
        return re.search(r"\.STRONG\.(GPU|SYS)", self.opcode) is not None

    @property
    def scoreboard(self) -> int | None:
        """The counter that says when the result has arrived."""
        number = self.control >> 46 & 7
        return None if number == _NO_SCOREBOARD else number

    def waits_for(self, scoreboard: int) -> bool:
        return bool(self.control >> (52 + scoreboard) & 1)


@dataclass(frozen=True)
class Kernel:
    symbol: str
    registers: int
    stack_bytes: int
    shared_bytes: int
    code: tuple[Instruction, ...]

    @property
    def copies_in_bulk(self) -> bool:
        return any(own.name == "UBLKCP" for own in self.code)


def parse_code(text: str) -> tuple[Instruction, ...]:
    return tuple(
        Instruction(int(address, 16), predicate, opcode, operands, int(control, 16))
        for address, predicate, opcode, operands, control in _INSTRUCTION.findall(text)
    )


def list_symbols(binary: Path) -> list[str]:
    usage = run(["cuobjdump", "-res-usage", binary])
    return [symbol for symbol, *_ in _RESOURCES.findall(usage)]


def read_kernels(binary: Path, symbols: Collection[str]) -> dict[str, Kernel]:
    text = run(["cuobjdump", "-res-usage", "-sass", "-fun", ",".join(symbols), binary])
    _, *parts = re.split(r"Function : (\S+)", text)
    listings = dict(zip(parts[::2], parts[1::2], strict=True))
    return {
        symbol: Kernel(
            symbol,
            int(registers),
            int(stack),
            int(shared),
            parse_code(listings[symbol]),
        )
        for symbol, registers, stack, shared in _RESOURCES.findall(text)
        if symbol in symbols
    }
