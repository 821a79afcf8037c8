"""Writes one reduce or scan as an MLIR function with dynamic extents."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import dedent, indent


@dataclass(frozen=True)
class Operator:
    """What a fold does with its elements.

    `map` sees the elements as %x0, %x1, ..., and `combine` sees the earlier
    partial as %l0, %l1, ... and the later one as %r0, %r1, ... `finalize` sees
    the partial as %p0, %p1, ...
    """

    name: str
    fields: tuple[str, ...]
    combine: str
    # The inputs' element types. Without a map they are the fields.
    elements: tuple[str, ...] = ()
    map: str = ""
    neutral: tuple[str, ...] = ()
    commutative: bool = False
    # The outputs' element types. Without a finalize they are the fields.
    results: tuple[str, ...] = ()
    finalize: str = ""

    @property
    def family(self) -> str:
        """The name without its types and dimension, such as "add" or "argmax"."""
        stem = re.sub(r"(\d+|(_(b?f|i)\d+)+)?(_neutral)?$", "", self.name, count=1)
        return re.sub(r"^(add|max)(f|i|si|imumf)$", r"\1", stem)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.elements or self.fields

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.results or self.fields


@dataclass(frozen=True)
class Workload:
    operator: Operator
    rank: int
    dims: tuple[int, ...]
    scan: bool = False
    # Clauses without operands, such as "reverse".
    flags: tuple[str, ...] = ()
    # Each (input, dimension) whose extent is 1 in the type.
    extruded: tuple[tuple[int, int], ...] = ()
    # Takes inputs and outputs as memrefs of any layout, instead of tensors.
    strided: bool = False

    @property
    def name(self) -> str:
        kind = "scan" if self.scan else "reduce"
        words = [self.operator.name, *self.flags, kind]
        words.append(f"{''.join(map(str, self.dims))}of{self.rank}")
        words += [f"x{position}d{dim}" for position, dim in self.extruded]
        return "_".join(words + ["strided"] * self.strided)

    @property
    def output_dims(self) -> list[int]:
        return [dim for dim in range(self.rank) if self.scan or dim not in self.dims]

    def to_mlir(self) -> str:
        inputs = {
            f"%in{i}": self._type(
                ["1" if (i, d) in self.extruded else "?" for d in range(self.rank)],
                element,
            )
            for i, element in enumerate(self.operator.inputs)
        }
        outputs = {
            f"%out{i}": self._type(["?"] * len(self.output_dims), field)
            for i, field in enumerate(self.operator.outputs)
        }
        neutral = _number(
            "%neutral", self.operator.fields if self.operator.neutral else ()
        )
        lines = [
            f"{name} = arith.constant {value} : {field}"
            for (name, field), value in zip(
                neutral.items(), self.operator.neutral, strict=True
            )
        ]
        fold = self._fold(inputs, outputs, neutral)
        if self.strided:
            signature = f"({_declare(inputs | outputs)})"
            lines += [fold, "return"]
        else:
            signature = f"({_declare(inputs)}) -> ({', '.join(outputs.values())})"
            results = _number("%result", outputs.values())
            lines += self._allocate(outputs, inputs["%in0"])
            lines += [f"{', '.join(results)} = {fold}", f"return {_use(results)}"]
        body = indent("\n".join(lines), "  ")
        return f"func.func @{self.name}{signature} {{\n{body}\n}}\n"

    def _type(self, extents: Sequence[str], element: str) -> str:
        shape = "x".join([*extents, element])
        if not self.strided:
            return f"tensor<{shape}>"
        return f"memref<{shape}, strided<[{', '.join('?' * len(extents))}], offset: ?>>"

    def _allocate(self, outputs: dict[str, str], input_type: str) -> list[str]:
        """The first input has every extent of the outputs."""
        lines = []
        for dim in self.output_dims:
            lines.append(f"%dim{dim} = arith.constant {dim} : index")
            lines.append(f"%n{dim} = tensor.dim %in0, %dim{dim} : {input_type}")
        extents = ", ".join(f"%n{dim}" for dim in self.output_dims)
        return lines + [
            f"{name} = tensor.empty({extents}) : {tensor}"
            for name, tensor in outputs.items()
        ]

    def _fold(
        self, inputs: dict[str, str], outputs: dict[str, str], neutral: dict[str, str]
    ) -> str:
        operator = self.operator
        clauses = [
            f"dim = {self.dims[0]}" if self.scan else f"dims = {list(self.dims)}"
        ]
        clauses += [f"neutral({_use(neutral)})"] * bool(neutral)
        clauses += ["commutative"] * operator.commutative + list(self.flags)
        parts = [f"ins({_use(inputs)})", f"outs({_use(outputs)})", " ".join(clauses)]
        if operator.map:
            parts.append(_region("map", _number("%x", operator.inputs), operator.map))
        partials = _number("%l", operator.fields) | _number("%r", operator.fields)
        parts.append(_region("combine", partials, operator.combine))
        if operator.finalize:
            partial = _number("%p", operator.fields)
            parts.append(_region("finalize", partial, operator.finalize))
        op = "sweep.scan" if self.scan else "sweep.reduce"
        return op + "\n" + indent("\n".join(parts), "  ")


def _number(prefix: str, types: Iterable[str]) -> dict[str, str]:
    return {f"{prefix}{i}": type_ for i, type_ in enumerate(types)}


def _declare(values: dict[str, str]) -> str:
    return ", ".join(f"{name}: {type_}" for name, type_ in values.items())


def _use(values: dict[str, str]) -> str:
    return f"{', '.join(values)} : {', '.join(values.values())}"


def _region(keyword: str, arguments: dict[str, str], body: str) -> str:
    lines = indent(dedent(body).strip(), "  ")
    return f"{keyword} ({_declare(arguments)}) {{\n{lines}\n}}"
