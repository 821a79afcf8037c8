"""One random op: its MLIR, and what NumPy says it gives."""

import math

import numpy as np
from operators import get_add, is_float, to_working

# The simulator reports the unwritten bytes that leaving out sweep-widen-flags gives.
REWRITES = ["sweep-select-partials", "sweep-expand-broadcast"]


def literal(value, element):
    if element == "i1":
        return "true" if value else "false"
    return f"{float(value) if is_float(element) else value} : {element}"


def arguments(prefix, types):
    return ", ".join(f"%{prefix}{i}: {t}" for i, t in enumerate(types))


def group(names, types):
    return f"{', '.join(names)} : {', '.join(types)}"


class Program:
    def __init__(self, rng, operator):
        self.operator = operator
        self.rank = int(rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 6]))
        self.scan = rng.random() < 0.5
        count = 1 if self.scan else rng.choice([0, 1, 1, 1, 2, 2, 3, 4])
        self.dims = sorted(map(int, rng.permutation(self.rank)[:count]))
        self.kept = [d for d in range(self.rank) if d not in self.dims]
        self.index_dim = int(rng.integers(self.rank))
        self.uses_numpy = bool(operator.combine) and rng.random() < 0.75
        self.init = rng.choice(["", "", "slices", *["scalar"] * bool(operator.draw)])
        self.init_values = [
            int(operator.draw(rng, ())) for _ in operator.fields if operator.draw
        ]
        self.neutral = operator.neutral is not None and rng.random() < 0.4
        self.has_start = bool(self.init or self.neutral)
        self.exclusive = self.scan and self.has_start and rng.random() < 0.5
        self.reverse = self.scan and rng.random() < 0.4
        narrow = any(t in ("f16", "bf16") for t in operator.fields)
        self.serial = (
            bool(self.init) and not (self.scan or narrow) and rng.random() < 0.2
        )
        # `finalize` doubles the first field.
        self.doubles = operator.fields[0] != "i1" and rng.random() < 0.3
        self.disabled = [name for name in REWRITES if rng.random() < 0.15]
        self.inputs = operator.fields[: len(operator.fields) - operator.indexed]
        # A broadcast operand is added to the first field.
        self.offset_rank = None
        if operator.fields[0] != "i1" and rng.random() < 0.5:
            self.offset_rank = int(rng.integers(self.rank + 1))

    def operand_elements(self):
        """The element types of the inputs, the outputs and the inits."""
        offset = self.inputs[:1] * (self.offset_rank is not None)
        inits = self.operator.fields * (self.init == "slices")
        return self.inputs + offset, self.operator.fields, inits

    def map_region(self, elements):
        fields = [f"%e{i}" for i in range(len(self.inputs))]
        lines = []
        if self.offset_rank is not None:
            t = elements[0]
            lines.append(f"%sum = {get_add(t)} %e0, %e{len(fields)} : {t}")
            fields[0] = "%sum"
        if self.operator.indexed:
            lines.append(f"%i = sweep.index {self.index_dim} : index")
            fields.append("%i")
        if not lines:
            return ""
        lines.append(f"sweep.yield {group(fields, self.operator.fields)}")
        return f"map ({arguments('e', elements)}) {{\n" + "\n".join(lines) + "\n}"

    def finalize_region(self):
        if not self.doubles:
            return ""
        fields = self.operator.fields
        results = ["%twice", *(f"%p{i}" for i in range(1, len(fields)))]
        return f"""finalize ({arguments("p", fields)}) {{
          %twice = {get_add(fields[0])} %p0, %p0 : {fields[0]}
          sweep.yield {group(results, fields)}
        }}"""

    def to_mlir(self, types):
        """`types` has the memref type of each operand."""
        fields = self.operator.fields
        inputs, outputs, _ = self.operand_elements()
        names = [f"%a{i}" for i in range(len(types))]
        ins, outs = slice(len(inputs)), slice(len(inputs), len(inputs) + len(outputs))
        constants, clauses = [], []

        def scalars(clause, values):
            own = [f"%{clause}{i}" for i in range(len(fields))]
            for name, value, t in zip(own, values, fields, strict=True):
                constants.append(f"{name} = arith.constant {literal(value, t)}")
            clauses.append(f"{clause}({group(own, fields)})")

        if self.init == "scalar":
            scalars("init", self.init_values)
        elif self.init == "slices":
            clauses.append(f"init({group(names[outs.stop :], types[outs.stop :])})")
        if self.neutral:
            scalars("neutral", self.operator.neutral)
        clauses += ["exclusive"] * self.exclusive + ["reverse"] * self.reverse
        clauses += ["serial"] * self.serial
        op = "scan" if self.scan else "reduce"
        dims = f"dim = {self.dims[0]}" if self.scan else f"dims = {self.dims}"
        results = [f"%c{i}" for i in range(len(fields))]
        return "\n".join(
            [
                f"func.func @f({arguments('a', types)}) {{",
                *constants,
                f"sweep.{op} ins({group(names[ins], types[ins])})",
                f"outs({group(names[outs], types[outs])}) {dims} {' '.join(clauses)}",
                self.map_region(inputs),
                f"combine ({arguments('l', fields)}, {arguments('r', fields)}) {{",
                self.operator.mlir,
                f"sweep.yield {group(results, fields)}\n}}",
                self.finalize_region(),
                "return\n}\n",
            ]
        )

    def evaluate(self, shape, inputs, inits):
        """Scans every slice, with its start in front, by doubling."""
        operator = self.operator
        items = list(inputs[: len(self.inputs)])
        if self.offset_rank is not None:
            items[0] = items[0] + inputs[-1]
        if operator.indexed:
            items.append(np.indices(shape, sparse=True)[self.index_dim])
        kept_shape = [shape[d] for d in self.kept]
        length = math.prod(shape[d] for d in self.dims)
        order = self.dims + self.kept
        flip = slice(None, None, -1 if self.reverse else 1)
        items = [
            np.broadcast_to(x, shape).transpose(order).reshape(length, *kept_shape)
            for x in items
        ]

        start = {"slices": inits, "scalar": self.init_values}.get(self.init)
        if start is None and self.neutral:
            start = operator.neutral
        items = [x[flip].copy() for x in items]
        for i, value in enumerate(start or []):
            first = to_working(value, operator.fields[i])
            first = np.broadcast_to(first, (1, *kept_shape))
            items[i] = np.concatenate([first, items[i]])

        step = 1
        while step < len(items[0]):
            merged = operator.combine(
                [x[:-step] for x in items], [x[step:] for x in items]
            )
            items = [
                np.concatenate([x[:step], y])
                for x, y in zip(items, merged, strict=True)
            ]
            step *= 2

        if self.doubles:
            items[0] = items[0] + items[0]
        if not self.scan:
            return [x[-1] if len(x) else np.zeros(kept_shape) for x in items]
        if start:
            items = [x[:-1] if self.exclusive else x[1:] for x in items]
        return [x[flip].transpose(np.argsort(order)) for x in items]
