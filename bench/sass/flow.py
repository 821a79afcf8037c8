"""A kernel's control flow: its blocks, its loops, and paths through one trip."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add

from ..process import ToolError
from .listing import Instruction

# Where every path ends: the kernel's exit, or the end of a trip.
END = -1

Edges = Mapping[int, Sequence[int]]
Score = tuple[int, ...]


def _get_target(instruction: Instruction) -> int:
    return int(instruction.operands.rpartition("0x")[2], 16)


def _sort(edges: Edges, start: int) -> list[int]:
    """Reverse postorder: only an edge that closes a cycle points backwards."""
    order, seen, stack = [], {start, END}, [(start, iter(edges[start]))]
    while stack:
        node, pending = stack[-1]
        following = next((other for other in pending if other not in seen), None)
        if following is None:
            order.append(node)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(edges[following])))
    return order[::-1]


@dataclass(frozen=True)
class Trip:
    """One pass through a loop or a kernel, with each inner loop passed once."""

    # Acyclic. The first key is the entry, and each comes before its successors.
    edges: Edges
    is_loop: bool

    def find_best(
        self,
        score: Callable[[int], Score],
        progress: Callable[[int], Score] = lambda _: (),
        goals: Score = (),
    ) -> list[int]:
        """The path whose blocks' progress gets furthest towards `goals`, and of
        those the one with the greatest sum of scores. Empty if none ends."""
        entry = next(iter(self.edges))
        # By block and by the progress before it: the best score, and its path.
        arrivals: dict[int, dict[Score, tuple[Score, tuple[int, ...]]]]
        arrivals = {entry: {(0,) * len(goals): ((0,) * len(score(entry)), ())}}
        for block, successors in self.edges.items():
            gain, step = score(block), progress(block)
            for before, (total, path) in arrivals.pop(block, {}).items():
                after = tuple(map(min, map(add, before, step), goals))
                own = tuple(map(add, total, gain)), (*path, block)
                for other in successors:
                    rivals = arrivals.setdefault(other, {})
                    rivals[after] = max(own, rivals.get(after, own))
        ends = arrivals.get(END)
        return list(ends[max(ends)][1]) if ends else []

    def group_equivalent(self) -> list[list[int]]:
        """Groups the blocks that lie on exactly the same paths."""
        # If every path to b passes a, they are equivalent when every path from a
        # passes b: that is, when they lie on equally many paths.
        onward = {END: 1}
        for block in reversed(list(self.edges)):
            onward[block] = sum(onward[other] for other in self.edges[block])
        entry = next(iter(self.edges))
        arriving, dominators = {entry: 1}, {entry: {entry}}
        groups: dict[int, list[int]] = {}
        for block, successors in self.edges.items():
            for other in successors:
                arriving[other] = arriving.get(other, 0) + arriving[block]
                common = dominators.get(other, dominators[block]) & dominators[block]
                dominators[other] = common | {other}
            if paths := arriving[block] * onward[block]:
                leaders = (
                    leader
                    for leader in dominators[block] & groups.keys()
                    if arriving[leader] * onward[leader] == paths
                )
                groups.setdefault(next(leaders, block), []).append(block)
        return list(groups.values())


class Flow:
    """The blocks that can be reached from `entry`, named by their addresses."""

    def __init__(self, code: Sequence[Instruction], entry: int = 0) -> None:
        self._code = code
        self._callees: dict[int, list[Instruction]] = {}
        self._jumps: dict[int, list[int]] = {
            own.address: self._find_jumps(own, following)
            for own, following in pairwise(code)
        } | {code[-1].address: []}
        self.blocks: dict[int, list[Instruction]] = {}
        self._split(entry)
        edges = {
            start: self._jumps[block[-1].address]
            for start, block in self.blocks.items()
        }
        self._edges = {block: edges[block] for block in _sort(edges, entry)}
        self._rank = {block: rank for rank, block in enumerate(self._edges)}
        # By header, innermost first.
        self.loops = dict(sorted(self._find_loops(), key=lambda loop: len(loop[1])))

    def _is_call(self, instruction: Instruction) -> bool:
        """ptxas also writes long jumps as calls. Those never reach a RET."""
        if instruction.name != "CALL":
            return False
        target = _get_target(instruction)
        ends = (
            own.name
            for own in self._code
            if own.address >= target and own.name in ("RET", "EXIT")
        )
        return next(ends, "") == "RET"

    def _find_jumps(self, own: Instruction, following: Instruction) -> list[int]:
        if own.name in ("BRX", "JMX", "JMP") or own.opcode.startswith("CALL.ABS"):
            raise ToolError(f"cannot follow the jump {own}")
        # BRA.DIV is taken only by a warp that has diverged.
        if own.opcode == "BRA.DIV" or self._is_call(own):
            return [following.address]
        if own.name in ("BRA", "CALL"):
            taken = [_get_target(own)]
        elif own.name in ("EXIT", "RET"):
            taken = [END]
        elif own.opcode == "BPT.TRAP":
            taken = []
        else:
            return [following.address]
        if own.predicate or re.match(r"!?U?P\d", own.operands):
            return list(dict.fromkeys([*taken, following.address]))
        return taken

    def _split(self, entry: int) -> None:
        starts = {entry}
        for own, following in pairwise(self._code):
            if self._jumps[own.address] != [following.address]:
                starts.update(self._jumps[own.address], [following.address])
        block: list[Instruction] = []
        for instruction in self._code:
            if instruction.address in starts:
                block = self.blocks[instruction.address] = []
            block.append(instruction)

    def _goes_back(self, block: int, other: int) -> bool:
        return other != END and self._rank[other] <= self._rank[block]

    def _find_loops(self) -> Iterable[tuple[int, set[int]]]:
        """A loop holds the blocks on a cycle through its header, and after it."""
        for header, rank in self._rank.items():
            if not any(
                header in successors and self._goes_back(block, header)
                for block, successors in self._edges.items()
            ):
                continue
            later = list(self._edges)[rank:]
            inside = set(later)
            forward = {b: [o for o in self._edges[b] if o in inside] for b in later}
            backward: dict[int, list[int]] = {block: [] for block in later}
            for block, successors in forward.items():
                for other in successors:
                    backward[other].append(block)
            yield header, set(_sort(forward, header)) & set(_sort(backward, header))

    def get_trip(self, header: int | None) -> Trip:
        """Through the loop with this header, or else through the whole kernel."""
        body = self._edges.keys() if header is None else self.loops[header]

        def follow(block: int, other: int) -> list[int]:
            if other == header or (other == END and header is None):
                return [END]
            if other not in body:
                return []
            if not self._goes_back(block, other):
                return [other]
            # Instead of a second trip of an inner loop, take any of its exits.
            inner = self.loops[other]
            return [
                target
                for source in inner
                for outside in self._edges[source]
                if outside not in inner
                for target in follow(source, outside)
            ]

        edges = {
            block: sorted(
                {t for other in self._edges[block] for t in follow(block, other)}
            )
            for block in body
        }
        order = _sort(edges, next(iter(self._edges)) if header is None else header)
        rank = {block: at for at, block in enumerate(order)} | {END: len(order)}
        # Only a loop with several entries can leave a cycle.
        acyclic = {b: [o for o in edges[b] if rank[o] > rank[b]] for b in order}
        return Trip(acyclic, is_loop=header is not None)

    def expand(self, block: int) -> list[Instruction]:
        """A block's instructions, with the shortest path through what it calls."""
        expanded = []
        for instruction in self.blocks[block]:
            expanded.append(instruction)
            if not instruction.predicate and self._is_call(instruction):
                expanded += self._get_callee(_get_target(instruction))
        return expanded

    def _get_callee(self, entry: int) -> list[Instruction]:
        if entry not in self._callees:
            callee = Flow([own for own in self._code if own.address >= entry], entry)
            path = callee.get_trip(None).find_best(lambda b: (-len(callee.blocks[b]),))
            self._callees[entry] = [own for b in path for own in callee.blocks[b]]
        return self._callees[entry]
