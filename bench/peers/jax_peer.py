"""JAX, on the CPU or on CUDA."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..rows import Row
from .cache import CACHE
from .formulas import list_formulas
from .formulas.ops import SHORT, Arrays, Combine, Formula, Ops, Step
from .peer import Call, Peer, Prepare, Setting
from .problem import Array, Problem, from_numeric, take_views, to_numeric

jax.config.update("jax_enable_x64", True)
# On a GPU the default rounds f32 operands to 10 bits.
jax.config.update("jax_default_matmul_precision", "highest")
# The other peers need the GPU's memory too.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class JaxOps(Ops):
    def __init__(self) -> None:
        super().__init__(jnp)

    def allocate_like(self, x: Array) -> Array:
        return None

    def scan(self, name: str, x: Array, out: Array) -> Array:
        return (jax.lax.cumsum if name == "add" else jax.lax.cummax)(x, axis=1)

    def scan_in_steps(self, step: Step, arrays: Arrays, out: Array) -> Array:
        length = arrays[0].shape[1]
        if length <= SHORT:
            return self.unroll_steps(step, arrays)

        def advance(i: Array, state: Arrays) -> Arrays:
            previous, results = state
            result = step(previous, [x[:, i] for x in arrays], None)
            return result, jax.lax.dynamic_update_index_in_dim(results, result, i, 1)

        start = arrays[-1][:, 0], arrays[-1]
        return jax.lax.fori_loop(1, length, advance, start)[1]

    def scan_in_pairs(
        self, combine: Combine, arrays: Arrays, outputs: Arrays
    ) -> Arrays:
        return tuple(
            jax.lax.associative_scan(
                lambda left, right: tuple(combine(left, right)), tuple(arrays), axis=1
            )
        )


def evaluate(row: Row, formula: Formula, storage: Arrays) -> Arrays:
    """JAX has no views, so the slice is part of what it compiles."""
    outputs = [None] * len(row.workload.operator.outputs)
    return list(formula(take_views(row, storage), outputs))


class Jax(Peer):
    def __init__(self, setting: Setting) -> None:
        self.version = jax.__version__
        jax.config.update("jax_compilation_cache_dir", str(CACHE / "jax"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        devices = jax.devices("cuda" if setting.is_cuda else "cpu")
        self._device = devices[setting.device.index]
        self.compiles_on_first_call = setting.is_cuda

    def _upload(self, arrays: Arrays) -> Any:
        return jax.device_put(list(map(to_numeric, arrays)), self._device)

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        inputs = list(map(self._upload, problem.rotate()))
        blank = self._upload(problem.allocate_outputs())

        def prepare(formula: Formula) -> Call:
            # Each call is given the last one's outputs to write into.
            outputs = [list(map(jnp.ones_like, blank)) for _ in inputs]
            function = jax.jit(
                lambda storage, _: evaluate(problem.row, formula, storage),
                donate_argnums=1,
                keep_unused=True,
            )
            compiled = function.lower(inputs[0], outputs[0]).compile()
            jax.block_until_ready([inputs, outputs])

            def call(copy: int) -> Arrays:
                outputs[copy] = compiled(inputs[copy], outputs[copy])
                return outputs[copy]

            return call

        for name, formula in list_formulas(JaxOps(), problem.row).items():
            yield name, partial(prepare, formula)

    def download(self, array: Array) -> Array:
        # A copy, for JAX does not reuse a buffer that NumPy has seen.
        return from_numeric(np.asarray(jnp.copy(array)))

    def finish(self, outputs: Sequence[Array]) -> None:
        jax.block_until_ready(outputs)
