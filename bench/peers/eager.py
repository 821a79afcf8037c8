"""What the libraries that run one array operation at a time have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

from .formulas import list_formulas
from .formulas.ops import Formula, Ops
from .peer import POISON, Call, Peer, Prepare
from .problem import Array, Problem, take_views


class EagerPeer(Peer):
    ops: Ops

    @abstractmethod
    def upload(self, array: Array) -> Array:
        """On the host, the result shares the array's memory."""

    def list_variants(self, problem: Problem) -> Iterator[tuple[str, Prepare]]:
        copies = [
            (
                take_views(problem.row, list(map(self.upload, storage))),
                list(map(self.upload, problem.allocate_outputs())),
            )
            for storage in problem.rotate()
        ]

        def prepare(formula: Formula) -> Call:
            for _, outputs in copies:
                for output in outputs:
                    output.reshape(-1).view(self.ops.xp.uint8)[...] = POISON
            return lambda copy: formula(*copies[copy])

        for name, formula in list_formulas(self.ops, problem.row).items():
            yield name, partial(prepare, formula)
