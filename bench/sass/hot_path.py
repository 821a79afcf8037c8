"""Finds the instructions that a thread runs for one whole tile.

Array accesses
    Global loads and stores that are not coherent across the GPU, since those are
    a protocol's. If a kernel has read-only loads, only they count as loads.
The tile
    The elements that the plan gives a thread. Without a plan, or if no trip loads
    that many, it is those of the largest set of array loads that always run
    together, but no more than a scan stores, or than the grid leaves a thread of
    a reduce. A trip that loads several tiles has been unrolled, and counts all.
The trip
    One pass through the innermost loop that loads a tile, or else through the
    whole kernel. It must also hold a scan's stores, and read any shared memory
    that it writes. Inner loops count once, whether they poll or not. Of several
    such loops, it is one that loads exactly a tile, then one with wider loads,
    then the cheapest. If the grid leaves a thread no more than one tile, it is
    the whole kernel.
The shortest path
    The path through the trip that loads the tile and stores its results with the
    fewest narrow accesses, which are a row's tail, and then the fewest
    instructions. No branch condition is evaluated, so this is a lower bound.
The fullest path
    The path with the same loads and the most exchanges between threads: barriers,
    shuffles, votes, shared memory, atomics and coherent accesses. It stands for
    the largest team, in the warp that looks back.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from .flow import Flow, Score
from .listing import Instruction

_EXCHANGES = {"BAR", "SHFL", "VOTE", "REDUX", "LDS", "STS", "ATOM", "ATOMG", "ATOMS"}


@dataclass(frozen=True)
class Element:
    """The bytes that move for one element. A reduce stores none."""

    loaded: int
    stored: int


@dataclass(frozen=True)
class HotPath:
    # One thread's, in one trip.
    elements: int
    # The widest loads of the shortest path that add up to those elements.
    loads: list[Instruction]
    shortest: list[Instruction]
    fullest: list[Instruction]
    is_loop: bool
    # The fullest path's instructions in each inner loop, by its header's address.
    inner_loops: dict[int, int]


def _count_bytes(accesses: Iterable[Instruction]) -> int:
    return sum(access.width for access in accesses)


def _find_stores(code: Iterable[Instruction]) -> list[Instruction]:
    return [own for own in code if own.name in ("STG", "ST") and not own.is_coherent]


def _count_narrow(
    accesses: Mapping[int, Sequence[Instruction]], blocks: Collection[int]
) -> Counter[int]:
    """For each block, the accesses that are narrower than the widest of all."""
    widths = [(block, own.width) for block in blocks for own in accesses[block]]
    widest = max((width for _, width in widths), default=0)
    return Counter(block for block, width in widths if width < widest)


def _take_widest(loads: Iterable[Instruction], size: int) -> list[Instruction]:
    taken: list[Instruction] = []
    for load in sorted(loads, key=lambda own: (-own.width, bool(own.predicate))):
        if _count_bytes(taken) < size:
            taken.append(load)
    return taken


class _Finder:
    def __init__(self, code: Sequence[Instruction], element: Element) -> None:
        self.flow, self.element = Flow(code), element
        self.trips = {own: self.flow.get_trip(own) for own in [*self.flow.loops, None]}
        self.code = {block: self.flow.expand(block) for block in self.trips[None].edges}
        loads = {
            own
            for own in code
            if own.name in ("LDG", "LD", "LDGSTS") and not own.is_coherent
        }
        read_only = {i for i in loads if ".CONSTANT" in i.opcode or i.name == "LDGSTS"}
        self.loads = {
            block: [own for own in instructions if own in (read_only or loads)]
            for block, instructions in self.code.items()
        }
        self.stores = {block: _find_stores(own) for block, own in self.code.items()}

    def guess_tile(self) -> int:
        def weigh(group: list[int]) -> Score:
            loads = [load for block in group for load in self.loads[block]]
            # A ragged tile's loads are guarded, and there may be one more.
            unguarded = _count_bytes(load for load in loads if not load.predicate)
            return unguarded + _count_bytes(loads), _count_bytes(loads)

        groups = (
            own for trip in self.trips.values() for own in trip.group_equivalent()
        )
        return max(map(weigh, groups))[1] // self.element.loaded

    def find(self, tile: int, share: float) -> HotPath | None:
        paths: dict[int | None, HotPath] = {}
        for header, trip in self.trips.items():
            if paths.keys() & trip.edges or (trip.is_loop and share <= tile):
                continue
            if path := self._trace(header, tile):
                paths[header] = path
        return min(
            paths.values(),
            key=lambda own: (
                own.elements != tile,
                len(own.loads) / own.elements,
                len(own.shortest) / own.elements,
            ),
            default=None,
        )

    def _trace(self, header: int | None, tile: int) -> HotPath | None:
        trip, element = self.trips[header], self.element
        names = {own.name for block in trip.edges for own in self.code[block]}
        if trip.is_loop and names & {"STS", "LDGSTS"} and "LDS" not in names:
            return None

        def progress(block: int) -> Score:
            return _count_bytes(self.loads[block]), _count_bytes(self.stores[block])

        goals = tile * element.loaded, max(1, tile * element.stored)
        narrow = _count_narrow(self.loads, trip.edges)
        narrow += _count_narrow(self.stores, trip.edges)
        blocks = trip.find_best(
            lambda own: (-narrow[own], -len(self.code[own])), progress, goals
        )
        shortest = [own for block in blocks for own in self.code[block]]
        loads = [load for block in blocks for load in self.loads[block]]
        elements = _count_bytes(loads) // goals[0] * tile
        if element.stored and (stored := _count_bytes(_find_stores(shortest))):
            # Some scans read their input again as they store.
            elements = min(elements, max(1, stored // element.stored))
        elif element.stored and trip.is_loop:
            return None
        if not elements:
            return None

        def score(block: int) -> Score:
            code = self.code[block]
            same_loads = len(self.loads[block]) * (block in blocks)
            exchanges = sum(own.name in _EXCHANGES or own.is_coherent for own in code)
            return same_loads, exchanges, -narrow[block], -len(code)

        fullest = trip.find_best(score, progress, goals)
        inner_loops = {
            inner: sum(len(self.code[own]) for own in fullest if own in body)
            for inner, body in sorted(self.flow.loops.items())
            if inner != header and inner in fullest
        }
        return HotPath(
            elements,
            _take_widest(loads, elements * element.loaded),
            shortest,
            [own for block in fullest for own in self.code[block]],
            trip.is_loop,
            inner_loops,
        )


def find_hot_path(
    code: Sequence[Instruction], element: Element, share: float, planned_tile: int = 0
) -> HotPath | None:
    """`share` is a thread's elements in all. Gives None if the code loads none."""
    finder = _Finder(code, element)
    if planned_tile and (path := finder.find(planned_tile, share)):
        return path
    tile = finder.guess_tile()
    if not element.stored:
        # The set may be an unrolled loop over a ragged tile.
        tile = min(tile, ceil(share))
    return finder.find(tile, share) if tile else None
