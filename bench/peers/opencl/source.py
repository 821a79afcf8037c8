"""A row in OpenCL C, as the snippets that PyOpenCL's generators take."""

from dataclasses import dataclass
from math import prod

from ...rows import Row

C_TYPES = {
    "i8": "char",
    "i32": "int",
    "i64": "long",
    "f16": "ushort",
    "bf16": "ushort",
    "f32": "float",
    "f64": "double",
}

NARROWING = """
ushort to_bf16(float x) {
  uint bits = as_uint(x);
  return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
"""


@dataclass(frozen=True)
class Monoid:
    """Expressions, one for each field or output.

    `map` sees the elements x0, x1, ... and their place along the fold, `at`.
    `combine` sees l0, r0, l1, ..., and `finalize` sees p0, p1, ...
    """

    fields: tuple[str, ...]
    map: tuple[str, ...]
    combine: tuple[str, ...]
    neutral: tuple[str, ...]
    finalize: tuple[str, ...] = ("p0",)


def _describe(row: Row) -> Monoid:
    operator = row.workload.operator
    element = operator.inputs[0]
    match operator.family:
        case "add":
            field = "f32" if element in ("f16", "bf16") else element
            return Monoid((field,), ("x0",), ("l0 + r0",), ("0",))
        case "weighted":
            return Monoid(("f32",), ("x0 * x1 * x2",), ("l0 + r0",), ("0",))
        case "max":
            # PyOpenCL scans only types of four bytes or more.
            return Monoid(("i32",), ("x0",), ("max(l0, r0)",), ("-128",))
        case "argmax" | "argmin" | "running_argmax":
            sign, start = ("<", "") if operator.family == "argmin" else (">", "-")
            right = f"r0 {sign} l0 || (r0 == l0 && r1 < l1)"
            return Monoid(
                ("f32", "i32"),
                ("x0", "at"),
                (f"{right} ? r0 : l0", f"{right} ? r1 : l1"),
                (f"{start}INFINITY", "INT_MAX"),
                ("p0", "p1")[-len(operator.outputs) :],
            )
        case "recurrence":
            combine = "l0 * r0", "l1 * r0 + r1"
            return Monoid(("f32",) * 2, ("x0", "x1"), combine, ("1", "0"), ("p1",))
        case "matrix_product":
            return Monoid(
                ("f32",) * 4,
                ("x0", "x1", "x2", "x3"),
                tuple(
                    f"l{i} * r{j} + l{i + 1} * r{j + 2}" for i in (0, 2) for j in (0, 1)
                ),
                ("1", "0", "0", "1"),
                ("p0", "p1", "p2", "p3"),
            )
        case "welford":
            share = "(r0 / max(l0 + r0, 1.0f))"
            return Monoid(
                ("f32",) * 3,
                ("1", "x0", "0"),
                (
                    "l0 + r0",
                    f"l1 + (r1 - l1) * {share}",
                    f"l2 + r2 + (r1 - l1) * (r1 - l1) * l0 * {share}",
                ),
                ("0", "0", "0"),
                ("p1", "p2 / p0"),
            )
    raise ValueError(f"'{operator.name}' is not written in OpenCL C")


def _load(element: str, array: str, place: str) -> str:
    if element == "f16":
        return f"vload_half({place}, (global const half *){array})"
    if element == "bf16":
        return f"as_float((uint){array}[{place}] << 16)"
    return f"{array}[{place}]"


def _store(element: str, array: str, place: str, value: str) -> str:
    if element == "f16":
        return f"vstore_half({value}, {place}, (global half *){array});"
    return f"{array}[{place}] = {f'to_bf16({value})' if element == 'bf16' else value};"


class Source:
    """A fold of `slices` slices, each of `length` elements."""

    def __init__(self, row: Row) -> None:
        self.row, self.monoid = row, _describe(row)
        shape, dims = row.shapes[0], row.workload.dims
        self.length = prod(shape[dim] for dim in dims)
        self.slices = prod(shape) // self.length
        operator = row.workload.operator
        self._arrays = {f"in{i}": type_ for i, type_ in enumerate(operator.inputs)}
        self._arrays |= {f"out{i}": type_ for i, type_ in enumerate(operator.outputs)}

    @property
    def parameters(self) -> str:
        return ", ".join(f"{C_TYPES[t]} *{name}" for name, t in self._arrays.items())

    def load(self, slice_: str, at: str) -> str:
        return f"fetch({', '.join(self._arrays)}, {slice_}, {at})"

    def store(self, slice_: str, at: str, partial: str) -> str:
        return f"put({', '.join(self._arrays)}, {slice_}, {at}, {partial});"

    def _find_place(self, position: int) -> str:
        """Of the element `at` of `slice`, in this input."""
        shape, workload = self.row.shapes[position], self.row.workload
        strides = [prod(shape[dim + 1 :]) for dim in range(len(shape))]
        terms = ["0"]
        if self.row.view:
            offset, strides[0] = self.row.get_view_layout()
            terms = [str(offset)]
        whole = self.row.shapes[0]
        kept = [dim for dim in range(len(shape)) if dim not in workload.dims]
        at = f"({self.length - 1} - at)" if "reverse" in workload.flags else "at"
        for index, dims in [("slice", kept), (at, list(workload.dims))]:
            for i, dim in enumerate(dims):
                coordinate = f"{index} / {prod(whole[d] for d in dims[i + 1 :])}"
                if shape[dim] > 1:
                    wrapped = f"{coordinate} % {whole[dim]}" if i else coordinate
                    terms.append(f"{wrapped} * {strides[dim]}")
        return " + ".join(terms)

    def get_preamble(self, type_name: str) -> str:
        """`type_name` is a scalar, or a struct with the members f0, f1, ..."""
        monoid, operator = self.monoid, self.row.workload.operator
        single = len(monoid.fields) == 1

        def pack(values: tuple[str, ...]) -> str:
            return f"partial packed = {{{', '.join(values)}}}; return packed;"

        def unpack(name: str) -> str:
            return " ".join(
                f"{C_TYPES[field]} {name}{i} = {name}{'' if single else f'.f{i}'};"
                for i, field in enumerate(monoid.fields)
            )

        loads = " ".join(
            f"{C_TYPES[monoid.fields[0]]} x{i} = {_load(element, f'in{i}', self._find_place(i))};"
            for i, element in enumerate(operator.inputs)
        )
        place = self._find_place(0) if self.row.workload.scan else "slice"
        stores = " ".join(
            _store(element, f"out{i}", place, monoid.finalize[i])
            for i, element in enumerate(operator.outputs)
        )
        arrays = ", ".join(
            f"global {'const ' * name.startswith('in')}{C_TYPES[type_]} *{name}"
            for name, type_ in self._arrays.items()
        )
        return f"""{NARROWING}
            typedef {type_name} partial;
            partial neutral() {{ {pack(monoid.neutral)} }}
            partial combine(partial l, partial r) {{
              {unpack("l")} {unpack("r")} {pack(monoid.combine)}
            }}
            partial fetch({arrays}, int slice, int at) {{ {loads} {pack(monoid.map)} }}
            void put({arrays}, int slice, int at, partial p) {{ {unpack("p")} {stores} }}
        """
