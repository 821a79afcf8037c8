"""Finds the kernels of a PTX module, and their loops."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Loop:
    # With those of the loops inside it, and without.
    opcodes: list[str]
    own_opcodes: list[str]


@dataclass
class Block:
    opcodes: list[str]
    successors: set[str]


def _parse_blocks(body: str) -> dict[str, Block]:
    """The first block is the kernel's entry."""
    block = Block([], set())
    blocks = {"entry": block}

    def start(name: str, falls_through: bool) -> Block:
        if falls_through:
            block.successors.add(name)
        return blocks.setdefault(name, Block([], set()))

    for line in body.splitlines():
        if label := re.match(r"([$\w]+):", line):
            block = start(label[1], falls_through=True)
        elif match := re.match(
            r"\s+(?:\{\s*)?(@\S+\s+)?([a-z][\w.:]*)\s*([$\w]*)", line
        ):
            predicate, opcode, operand = match.groups()
            block.opcodes.append(opcode)
            kind = opcode.partition(".")[0]
            assert kind != "brx", "indirect branches are not followed"
            if kind == "bra":
                block.successors.add(operand)
            if kind in ("bra", "ret", "exit", "trap"):
                block = start(f"block {len(blocks)}", falls_through=bool(predicate))
    return blocks


def _reach(edges: dict[str, set[str]], start: str) -> set[str]:
    """The blocks that one or more edges lead to."""
    reached: set[str] = set()
    pending = [start]
    while pending:
        new = (edges[pending.pop()] & edges.keys()) - reached
        reached |= new
        pending += new
    return reached


def _find_cycles(edges: dict[str, set[str]]) -> set[frozenset[str]]:
    """The strongly connected components that have an edge."""
    reached = {name: _reach(edges, name) for name in edges}
    return {
        frozenset(other for other in reached[name] if name in reached[other])
        for name in edges
        if name in reached[name]
    }


def _find_loops(
    blocks: dict[str, Block], cycles: set[frozenset[str]]
) -> Iterator[Loop]:
    def gather(names: frozenset[str]) -> list[str]:
        return [opcode for name in names for opcode in blocks[name].opcodes]

    for cycle in cycles:
        # What still cycles without the edges back to the headers is an inner loop.
        headers = cycle & {
            to for name in blocks.keys() - cycle for to in blocks[name].successors
        }
        inner = _find_cycles(
            {name: blocks[name].successors - headers for name in cycle}
        )
        yield Loop(gather(cycle), gather(cycle.difference(*inner)))
        yield from _find_loops(blocks, inner)


def find_loops(module: str) -> dict[str, list[Loop]]:
    """Gives each kernel's loops, at every depth."""
    loops = {}
    for name, body in re.findall(
        r"\.entry (\w+)\(.*?^\{$(.*?)^\}$", module, re.M | re.S
    ):
        blocks = _parse_blocks(body)
        edges = {label: block.successors for label, block in blocks.items()}
        loops[name] = list(_find_loops(blocks, _find_cycles(edges)))
    return loops
