"""PyTorch, eager and compiled, on the CPU or on CUDA."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import torch
import torch._dynamo
import torch._inductor.config

from .cache import CACHE
from .eager import EagerPeer
from .formulas import list_formulas
from .formulas.ops import SHORT, Arrays, Combine, Formula, Ops, Step
from .peer import Call, Prepare, Setting
from .problem import DTYPES, Array, Problem, take_views

LONGEST_UNROLLED_SCAN = 256
SLAB_ELEMENTS = 1 << 22
FLOATS = {
    "bf16": torch.bfloat16,
    "f16": torch.float16,
    "f32": torch.float32,
    "f64": torch.float64,
}


class TorchOps(Ops):
    scans_16_bits = True

    def __init__(self, device: Any) -> None:
        super().__init__(torch)
        self._device = device

    def cast(self, x: Array, dtype: Any) -> Array:
        return x.to(dtype)

    def constant(self, values: Array, element: str) -> Array:
        return torch.from_numpy(values.copy()).to(self._device, FLOATS[element])

    def allocate_like(self, x: Array) -> Array:
        return x.new_empty(x.shape)

    def count(self, length: int, like: Array) -> Array:
        return torch.arange(length, device=self._device)

    def sum(self, x: Array, axis: int | tuple[int, ...]) -> Array:
        """PyTorch widens by itself, and asking would make it copy the input."""
        return torch.sum(x, axis, dtype=x.dtype)

    def get_moments(self, x: Array, axes: tuple[int, ...]) -> Arrays:
        variance, mean = torch.var_mean(x, axes, correction=0)
        return mean, variance

    def scan(self, name: str, x: Array, out: Array) -> Array:
        if name == "maximum":
            if out is None:
                return torch.cummax(x, 1)[0]
            # Slabs of rows share a scratch array for the unwanted positions.
            rows = max(1, SLAB_ELEMENTS // x[0].numel())
            positions = x.new_empty(x[:rows].shape, dtype=torch.int64)
            for part, into in zip(x.split(rows), out.split(rows), strict=True):
                torch.cummax(part, 1, out=(into, positions[: len(part)]))
            return out
        if out is None:
            return torch.cumsum(x, 1, dtype=x.dtype)
        return torch.cumsum(x, 1, dtype=x.dtype, out=out)

    def find_running_argmax(self, x: Array, outputs: Arrays) -> Arrays:
        if outputs[0] is None:
            return tuple(torch.cummax(x, 1))
        return tuple(torch.cummax(x, 1, out=tuple(outputs)))


class CompiledOps(TorchOps):
    def __init__(self, device: Any) -> None:
        super().__init__(device)
        self._scan_eagerly = torch.compiler.disable(TorchOps(device).scan_in_pairs)

    def allocate_like(self, x: Array) -> Array:
        return None

    def scan_in_steps(self, step: Step, arrays: Arrays, out: Array) -> Array:
        return self.unroll_steps(step, arrays)

    def scan_in_pairs(
        self, combine: Combine, arrays: Arrays, outputs: Arrays
    ) -> Arrays:
        # Only Triton has a scan with a custom operator. The CPU's is unrolled, and a
        # long one takes a minute to compile.
        mode = "pointwise" if self._device.type == "cuda" else "generic"
        if mode == "generic" and arrays[0].shape[1] > LONGEST_UNROLLED_SCAN:
            return tuple(self._scan_eagerly(combine, arrays, outputs))
        return tuple(
            torch._higher_order_ops.associative_scan(
                lambda left, right: tuple(combine(left, right)),
                tuple(arrays),
                1,
                combine_mode=mode,
            )
        )


class Eager(EagerPeer):
    def __init__(self, setting: Setting) -> None:
        self.version = str(torch.__version__)
        torch.set_num_threads(setting.threads)
        torch.set_grad_enabled(False)
        self.device = torch.device("cpu")
        if setting.is_cuda:
            self.device = torch.device("cuda", setting.device.index)
            torch.cuda.set_device(self.device)
            # CUDA loads a kernel when it is first launched.
            self.compiles_on_first_call = True
        self.ops = TorchOps(self.device)

    def upload(self, array: Array) -> Array:
        if array.dtype == DTYPES["bf16"]:
            return self.upload(array.view(DTYPES["i16"])).view(torch.bfloat16)
        return torch.from_numpy(array).to(self.device)

    def download(self, array: Array) -> Array:
        if array.dtype == torch.bfloat16:
            return self.download(array.view(torch.int16)).view(DTYPES["bf16"])
        return array.cpu().numpy()

    def time(self, work: Callable[[], Sequence[Array]]) -> float:
        if self.device.type != "cuda":
            return super().time(work)
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1e3

    def release(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.empty_cache()


class Compiled(Eager):
    compiles_on_first_call = True

    def __init__(self, setting: Setting) -> None:
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(CACHE / "inductor")
        super().__init__(setting)
        # Past its limit, a formula would silently run eagerly.
        torch._dynamo.config.recompile_limit = 64
        # Trusts the CPU's flags, for probing them takes 20 s in each process.
        torch._inductor.config.cpp.vec_isa_ok = True
        self.ops = CompiledOps(self.device)

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        row = problem.row
        # On a CPU it would only call the eager kernels.
        if self.device.type == "cpu" and row.workload.operator.family == "max":
            return
        # Or the rows' functions, which share their code, would count as recompiles.
        torch.compiler.reset()
        copies = [
            take_views(row, list(map(self.upload, storage)))
            for storage in problem.rotate()
        ]
        outputs = [None] * len(row.workload.operator.outputs)

        def prepare(formula: Formula) -> Call:
            compiled = torch.compile(
                lambda *inputs: formula(inputs, outputs),
                dynamic=False,
                options={"coordinate_descent_tuning": self.device.type == "cuda"},
            )
            return lambda copy: compiled(*copies[copy])

        for name, formula in list_formulas(self.ops, row).items():
            # Compiling unrolls a loop.
            if name != "stepped" or row.shapes[0][row.workload.dims[0]] <= SHORT:
                yield name, partial(prepare, formula)
