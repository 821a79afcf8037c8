"""Checks that both builds of each case agree, and times them in turns."""

import ctypes
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from ..markdown import format_table
from ..process import ToolError
from .cases import CASES, OUTPUT_BYTES, VARIANTS, Case
from .gpu import Gpu

# Each call gives its microseconds and its result.
Call = Callable[[], tuple[float, bytes]]


def _prepare_host(case: Case, folder: Path, quick: bool) -> list[Call]:
    # Too many for a branch predictor to learn.
    count = 1003 if quick else 1 << 18
    data = case.draw_input(count)

    def prepare(variant: str) -> Call:
        fold = ctypes.CDLL(str(case.get_library(folder, variant)))[case.name]
        out = ctypes.create_string_buffer(OUTPUT_BYTES)

        def call() -> tuple[float, bytes]:
            start = time.perf_counter()
            fold(out, data, ctypes.c_long(count))
            return (time.perf_counter() - start) * 1e6, out.raw[: case.result_bytes]

        return call

    return [prepare(variant) for variant in VARIANTS]


def _prepare_cuda(case: Case, folder: Path, quick: bool, gpu: Gpu) -> list[Call]:
    groups, count = (2, 50) if quick else (1024, 256)
    threads = groups * gpu.GROUP_SIZE
    data = gpu.upload(case.draw_input(threads + count))

    def prepare(variant: str) -> Call:
        launch = gpu.load(case.get_ptx(folder, variant).read_bytes(), groups)
        out = gpu.upload(bytes(threads * OUTPUT_BYTES))

        def call() -> tuple[float, bytes]:
            microseconds = launch(out, data, count)
            results = gpu.download(out, threads * OUTPUT_BYTES)
            fields = range(case.result_bytes)
            return microseconds, b"".join(results[at::OUTPUT_BYTES] for at in fields)

        return call

    return [prepare(variant) for variant in VARIANTS]


def measure(tools: Path, device: str, folder: Path, quick: bool) -> str:
    gpu = Gpu(tools, device) if device != "host" else None
    rows = []
    for case in CASES:
        if gpu and not case.is_cpp:
            continue
        if gpu:
            calls = _prepare_cuda(case, folder, quick, gpu)
        else:
            calls = _prepare_host(case, folder, quick)
        turns = [[call() for call in calls] for _ in range(1 if quick else 61)]
        if len({result for turn in turns for _, result in turn}) != 1:
            raise ToolError(f"the plugin changes the result of {case.name}")
        plain, plugin = (median(t for t, _ in own) for own in zip(*turns, strict=True))
        times = [f"{plain:.0f}", f"{plugin:.0f}", f"{plain / plugin:.2f}x"]
        rows.append([case.name, case.source, *times])
    headings = ["Case", "Source", "Without (us)", "With (us)", "Speed-up"]
    return format_table(headings, rows)
