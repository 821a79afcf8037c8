"""Finds the kernel that does most of the work in each of CUB's variants."""

import ctypes
import re
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from ..peers.cub.library import Variant, build_recording, find_variants
from ..rows import Row
from .figures import CHIPS, Launch, describe_element
from .listing import read_kernels

_Listener = ctypes.CFUNCTYPE(None, ctypes.c_char_p, *[ctypes.c_int] * 3)
# Aligned, and never read: no kernel runs.
_ADDRESS = 1 << 40
_MANY_UNITS = 1 << 20


class _Record(NamedTuple):
    symbol: str
    groups: int
    threads: int
    shared_bytes: int


def _get_title(variant: Variant, symbol: str, launches: int) -> str:
    name = re.search(r"\d(?:Device|device_)?([A-Za-z_]+?)_?[Kk]ernelI", symbol)
    number = variant.name.rpartition("_")[2]
    return f"CUB {number}: {name[1] if name else symbol} (1 of {launches})"


def _record(
    library: ctypes.CDLL, target: str, units: int, row: Row, variant: Variant
) -> list[_Record]:
    records: list[_Record] = []
    listener = _Listener(
        lambda symbol, *sizes: records.append(_Record(symbol.decode(), *sizes))
    )
    version = int(target.removeprefix("cuda:sm_"))
    library.sweep_record(version, units, CHIPS[target].shared_bytes, listener)
    inputs = [_ADDRESS] * len(row.shapes)
    outputs = [_ADDRESS] * len(row.workload.operator.outputs)
    variant.call(row, inputs, outputs, lambda _: _ADDRESS)
    return records


def _find_main(records: Sequence[_Record]) -> _Record:
    """The others clear descriptors or fold partials, on fewer threads."""
    return max(records, key=lambda own: own.groups * own.threads)


def find_launches(rows: Sequence[Row], target: str) -> dict[Row, list[Launch]]:
    chip = CHIPS[target]
    path = build_recording(target.removeprefix("cuda:"))
    library = ctypes.CDLL(str(path))
    calls = [
        (row, variant, records)
        for row in rows
        for variant in find_variants(library, row.key)
        if (records := _record(library, target, chip.units, row, variant))
    ]
    kernels = read_kernels(path, {_find_main(records).symbol for *_, records in calls})

    launches: dict[Row, list[Launch]] = {}
    for row, variant, records in calls:
        main = _find_main(records)
        launch = Launch(
            row,
            chip,
            _get_title(variant, main.symbol, len(records)),
            kernels[main.symbol],
            main.groups,
            main.threads,
            describe_element(row),
            dynamic_shared_bytes=main.shared_bytes,
            repeats=records.count(main),
        )
        # A grid that is sized to the GPU grows to one group for each tile.
        spread = _find_main(_record(library, target, _MANY_UNITS, row, variant))
        if spread.groups != main.groups:
            tile = ceil(replace(launch, groups=spread.groups).share)
            launch = replace(launch, planned_tile=tile)
        launches.setdefault(row, []).append(launch)
    return launches
