"""A folder of compiled workloads, and the compiler that fills it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .process import ToolError, map_in_parallel, run
from .rows import Row
from .workload import Workload

REWRITES = ("sweep-select-partials", "sweep-widen-flags", "sweep-expand-broadcast")
SOURCE_ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Variant:
    workload: Workload
    without: str | None = None


def get_variants(row: Row) -> dict[str, Variant]:
    """What a row times, by the name that the results give it."""
    variants = {"whole": Variant(row.workload)}
    # Only the rows of table A have no key.
    if not row.key:
        variants |= {rewrite: Variant(row.workload, rewrite) for rewrite in REWRITES}
    if row.comparison:
        variants["comparison"] = Variant(row.comparison.workload)
    return variants


@dataclass(frozen=True)
class Libraries:
    folder: Path

    def source(self, workload: Workload) -> Path:
        return self.folder / f"{workload.name}.mlir"

    def library(self, variant: Variant) -> Path:
        suffix = f".no-{variant.without}" if variant.without else ""
        return self.folder / f"{variant.workload.name}{suffix}.so"

    @property
    def plain_kernels(self) -> Path:
        return self.folder / "plain-kernels.bin"

    @property
    def cub(self) -> Path:
        return self.folder / "cub-peers.so"

    @property
    def plugin(self) -> Path:
        return self.folder / "plugin"

    @property
    def tuning(self) -> Path:
        return self.folder / "tuning"


@dataclass(frozen=True)
class Compiler:
    tools: Path
    target: str
    schedule_for: str | None
    libraries: Libraries

    @property
    def description(self) -> str:
        if self.schedule_for:
            return f"{self.target} with the schedules of {self.schedule_for}"
        return self.target

    def compile_rows(self, rows: Iterable[Row]) -> None:
        self.compile(variant for row in rows for variant in get_variants(row).values())
        self._compile_plain_kernels()

    def compile(self, variants: Iterable[Variant]) -> None:
        distinct = set(variants)
        self.libraries.folder.mkdir(parents=True, exist_ok=True)
        for workload in {variant.workload for variant in distinct}:
            self.libraries.source(workload).write_text(workload.to_mlir())
        map_in_parallel(self._compile_one, distinct)

    def _compile_one(self, variant: Variant) -> None:
        options = [f"--target={self.target}", "--with-reference"]
        if self.schedule_for:
            options.append(f"--schedule-for={self.schedule_for}")
        if variant.without:
            options.append(f"--disable-pass={variant.without}")
        source = self.libraries.source(variant.workload)
        run(
            [
                self.tools / "sweep-compile",
                source,
                *options,
                "-o",
                self.libraries.library(variant),
            ]
        )

    def _compile_plain_kernels(self) -> None:
        """Those of the host are part of sweep-bench."""
        backend, _, chip = self.target.partition(":")
        source = SOURCE_ROOT / "bench" / "sweep-bench" / "DeviceKernels"
        output = self.libraries.plain_kernels
        if backend == "cuda":
            run(["nvcc", "-cubin", f"-arch={chip}", f"{source}.cu", "-o", output])
        elif backend == "opencl":
            run(
                [
                    "clang-22",
                    "--target=spirv64",
                    "-O2",
                    "-c",
                    f"{source}.cl",
                    "-o",
                    output,
                ]
            )
        elif backend != "host":
            raise ToolError(f"the benchmark has no floor for {self.target}")
