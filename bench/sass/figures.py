"""The figures of one launch. All are read from the code; none is measured.

Registers, shared memory, stack
    As cuobjdump states them, for a thread, a workgroup and a thread. Shared
    memory includes what the launch asks for, and the driver's 1 KiB.
Occupancy
    The workgroups that fit on an SM by its threads, registers and shared memory,
    and the share of its threads that they take.
Spills
    The stack's bytes, and the local loads and stores on the fullest path.
Loads
    The tile's loads (see hot_path.py), as a count and a width in bits.
Bytes in flight per SM
    The most bytes of those loads that a thread has issued and not yet waited
    for, by the scoreboard fields of the shortest path; times the threads on an
    SM, by the occupancy or by the grid if that is less. It is a peak, which
    assumes that all of them load at the same time.
Instructions per element
    A path's instructions, predicated ones included, over the elements that one
    thread takes in the trip.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from math import prod

from ..rows import Row, count_bytes
from .hot_path import Element, HotPath, find_hot_path
from .listing import Instruction, Kernel

_WARP = 32
_RESERVED_SHARED = 1024


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


@dataclass(frozen=True)
class Chip:
    """The limits of an SM, and how many the chip's largest product has."""

    units: int
    threads: int = 2048
    groups: int = 32
    shared_bytes: int = 228 << 10

    def count_resident(self, registers: int, shared_bytes: int, threads: int) -> int:
        warps = _round_up(threads, _WARP) // _WARP
        # Each quarter of an SM has its own registers.
        register_warps = 4 * (16384 // _round_up(registers * _WARP, 256))
        return min(
            self.groups,
            min(self.threads // _WARP, register_warps) // warps,
            self.shared_bytes // _round_up(shared_bytes, 128),
        )


CHIPS = {"cuda:sm_90": Chip(units=132), "cuda:sm_100": Chip(units=148)}


def describe_element(row: Row) -> Element:
    """An input that is the same along a row is not loaded for each element."""
    operator = row.workload.operator
    inputs = zip(operator.inputs, row.shapes, strict=True)
    return Element(
        sum(count_bytes(element) for element, shape in inputs if shape[-1] > 1),
        sum(map(count_bytes, operator.outputs)) if row.workload.scan else 0,
    )


def count_in_flight(path: HotPath) -> int:
    """For one thread. A loop runs twice, since it may load for its next trip."""
    pending: list[Instruction] = []
    peak = 0
    for instruction in path.shortest * (1 + path.is_loop):
        depends = re.match(r"SB(\d)", instruction.operands)
        arrived = [
            at
            for at, load in enumerate(pending)
            if (
                depends and instruction.name == "DEPBAR"
                if load.scoreboard is None
                else instruction.waits_for(load.scoreboard)
            )
        ]
        # A load without a scoreboard is covered by a later one's.
        pending = [
            load
            for at, load in enumerate(pending)
            if at not in arrived
            and (load.scoreboard is not None or at > max(arrived, default=-1))
        ]
        if instruction in path.loads:
            pending.append(instruction)
            peak = max(peak, sum(load.width for load in pending))
    return peak


@dataclass(frozen=True)
class Launch:
    row: Row
    chip: Chip
    title: str
    kernel: Kernel
    groups: int
    threads: int
    element: Element
    planned_tile: int = 0
    dynamic_shared_bytes: int = 0
    # Equal launches that divide the row's elements.
    repeats: int = 1

    @property
    def share(self) -> float:
        """The elements that a thread takes in all, on average."""
        return prod(self.row.shapes[0]) / (self.repeats * self.groups * self.threads)

    @cached_property
    def path(self) -> HotPath | None:
        """None for a kernel whose bulk copies, of run-time sizes, do the loading."""
        if self.kernel.copies_in_bulk:
            return None
        code = self.kernel.code
        return find_hot_path(code, self.element, self.share, self.planned_tile)

    @property
    def shared_bytes(self) -> int:
        static = max(self.kernel.shared_bytes, _RESERVED_SHARED)
        return static + self.dynamic_shared_bytes

    @property
    def resident(self) -> int:
        return self.chip.count_resident(
            self.kernel.registers, self.shared_bytes, self.threads
        )

    @property
    def occupancy(self) -> float:
        return self.resident * self.threads / self.chip.threads

    @property
    def threads_per_unit(self) -> float:
        return min(self.resident, self.groups / self.chip.units) * self.threads
