# REQUIRES: ptxas, libdevice
# RUN: env PYTHONPATH=%sweep_src:%S/Inputs %python %s

"""Every kernel of table A, for sm_90, stays in registers and has lean load loops."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import ptx

from bench.libraries import get_variants
from bench.rows import TABLE_A
from bench.workload import Workload

CONTIGUOUS = re.compile(r"_(rows|columns|staged)$")
WIDE_LOAD = re.compile(r"ld\.global\..*(v4\.[bfsu]32|v2\.[bfsu]64|v8\.\w+16|b128)$")
SLOW = re.compile(r"(div|rem|call)\b")


def compile_to_ptx(workload: Workload, *options: str) -> str:
    command = ["sweep-compile", "-", "--target=cuda:sm_90", "--emit=asm", *options]
    return subprocess.check_output(command, input=workload.to_mlir(), text=True)


def measure_local_memory(module: str, *options: str) -> dict[str, list[int]]:
    """Gives each function's bytes of stack frame, spill stores and spill loads."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.ptx").write_text(module)
        command = ["ptxas", "-v", "-arch=sm_90", *options, "kernels.ptx"]
        log = subprocess.check_output(
            command, cwd=folder, stderr=subprocess.STDOUT, text=True
        )
    pattern = r"properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes"
    return {name: list(map(int, sizes)) for name, *sizes in re.findall(pattern, log)}


def count_wide_loads(loops: list[ptx.Loop]) -> int:
    """The most in one trip of a loop."""
    return max(sum(map(bool, map(WIDE_LOAD.match, loop.own_opcodes))) for loop in loops)


def find_slow_opcodes(loops: list[ptx.Loop]) -> set[str]:
    return {
        opcode
        for loop in loops
        if any(opcode.startswith("ld.global") for opcode in loop.opcodes)
        for opcode in filter(SLOW.match, loop.opcodes)
    }


class TableA(unittest.TestCase):
    def test_every_kernel(self) -> None:
        variants = [
            variant for row in TABLE_A for variant in get_variants(row).values()
        ]
        for workload in dict.fromkeys(variant.workload for variant in variants):
            module = compile_to_ptx(workload)
            kernels = ptx.find_loops(module)
            local_memory = measure_local_memory(module)
            self.assertLessEqual(local_memory.keys(), kernels.keys(), "not inlined")
            self.assertTrue(any(map(CONTIGUOUS.search, kernels)), workload.name)
            for kernel, loops in kernels.items():
                with self.subTest(
                    "stack frame, spill stores, spill loads", kernel=kernel
                ):
                    self.assertEqual(local_memory[kernel], [0, 0, 0])
                with self.subTest("slow instructions in a load loop", kernel=kernel):
                    self.assertEqual(find_slow_opcodes(loops), set())
                if CONTIGUOUS.search(kernel):
                    with self.subTest("128-bit loads in flight", kernel=kernel):
                        self.assertGreaterEqual(count_wide_loads(loops), 2)


class EachCheckCanFail(unittest.TestCase):
    (workload,) = (
        row.workload for row in TABLE_A if row.work == "(x - mean)^2, whole array"
    )

    def find_loops(self, kind: str, *options: str) -> list[ptx.Loop]:
        kernels = ptx.find_loops(compile_to_ptx(self.workload, *options))
        return kernels[f"reduce_{self.workload.name}_{kind}"]

    def test_plain_indexing_divides(self) -> None:
        loops = self.find_loops("nested_rows", "--disable-pass=sweep-expand-broadcast")
        self.assertIn("div.u64", find_slow_opcodes(loops))

    def test_strided_loads_are_narrow(self) -> None:
        self.assertEqual(count_wide_loads(self.find_loops("strided")), 0)

    def test_too_few_registers_spill(self) -> None:
        options = ["--maxrregcount=24", "--override-directive-values"]
        sizes = measure_local_memory(compile_to_ptx(self.workload), *options)
        self.assertTrue(any(map(all, sizes.values())))


if __name__ == "__main__":
    unittest.main()
