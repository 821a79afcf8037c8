"""Linalg bodies. Each folds %x, at index %i, into %a and perhaps %j."""

from dataclasses import dataclass
from math import inf, nan

ROWS, COLUMNS = 200, 83
SPECIAL = (nan, -inf, -1, -0.0, 0.0, 1, 5)
# Their sums are exact in any order.
WHOLE = (-2, -1, -0.0, 0.0, 1, 3)
STARTS = {"f32": "0xFF800000", "f16": "2.0", "i32": "0", "i1": "1"}


@dataclass
class Body:
    name: str
    text: str
    types: tuple = ("f32",)
    values: tuple = SPECIAL
    start: str = ""
    serial: bool = False
    serial_from_nan: bool = False

    def to_mlir(self, name, filled):
        matrix = f"tensor<{ROWS}x{COLUMNS}xf32>"
        outs = {f"%out{n}": f"tensor<{ROWS}x{t}>" for n, t in enumerate(self.types)}
        arguments, fills = [f"%in: {matrix}"], ""
        for (out, tensor), type_ in zip(outs.items(), self.types, strict=True):
            if not filled:
                arguments.append(f"{out}: {tensor}")
                continue
            fills += f"""
  {out}_start = arith.constant {self.start or STARTS[type_]} : {type_}
  {out}_empty = tensor.empty() : {tensor}
  {out} = linalg.fill ins({out}_start : {type_}) outs({out}_empty : {tensor}) -> {tensor}"""
        types, count = ", ".join(outs.values()), len(outs)
        maps = ", affine_map<(r, c) -> (r)>" * count
        carried = ", ".join(map("%{}: {}".format, "aj", self.types))
        return f"""
func.func @{name}({", ".join(arguments)}) -> ({types}) {{{fills}
  %true = arith.constant true
  %zero = arith.constant 0.0 : f32
  %y:{count} = linalg.generic {{
      indexing_maps = [affine_map<(r, c) -> (r, c)>{maps}],
      iterator_types = ["parallel", "reduction"]}}
      ins(%in : {matrix}) outs({", ".join(outs)} : {types}) {{
  ^bb0(%x: f32, {carried}):
    %column = linalg.index 1 : index
    %i = arith.index_cast %column : index to i32
    {self.text}
    linalg.yield {", ".join(["%b", "%k"][:count])} : {", ".join(self.types)}
  }} -> ({types})
  return {", ".join(f"%y#{n}" for n in range(count))} : {types}
}}"""


def argmax(name, test, key="arith.select %p, %x, %a", **options):
    text = f"{test}\n%b = {key} : f32\n%k = arith.select %p, %i, %j : i32"
    return Body(name, text, ("f32", "i32"), **options)


def compare(predicate):
    return f"%p = arith.cmpf {predicate}, %x, %a : f32"


BODIES = [
    Body("minus", "%b = arith.subf %a, %x : f32", values=WHOLE, start="-0.0"),
    Body(
        "masked_chain",
        """%p = arith.cmpf ogt, %x, %zero : f32
           %s = math.fma %x, %x, %a : f32
           %t = arith.addf %x, %s : f32
           %b = arith.select %p, %t, %a : f32""",
        values=WHOLE,
        start="-0.0",
    ),
    Body(
        "widened",
        """%w = arith.extf %a : f16 to f32
           %s = arith.addf %w, %x : f32
           %b = arith.truncf %s : f32 to f16""",
        ("f16",),
        WHOLE,
    ),
    Body("last", "%b = arith.negf %x : f32"),
    Body(
        "tosa_max_ignoring_nan",
        """%m = arith.maximumf %x, %a : f32
           %p = arith.cmpf uno, %x, %x : f32
           %b = arith.select %p, %a, %m : f32
           %k = arith.andi %j, %p : i1""",
        ("f32", "i1"),
    ),
    Body(
        "ternary_max",
        "%p = arith.cmpf ogt, %a, %x : f32\n%b = arith.select %p, %a, %x : f32",
    ),
    argmax("first_max", compare("ogt")),
    argmax("last_min", compare("ole")),
    argmax("unordered_max", compare("ugt")),
    argmax("torch_max", compare("ogt"), "arith.maximumf %x, %a"),
    argmax(
        "max_of_numbers",
        compare("ogt"),
        "arith.maxnumf %x, %a",
        # maxnumf may give either zero.
        values=(nan, -inf, -1, 0.0, 1, 5),
        serial_from_nan=True,
    ),
    argmax(
        "tosa_argmax",
        """%g = arith.cmpf ugt, %x, %a : f32
           %o = arith.cmpf ord, %a, %a : f32
           %p = arith.andi %g, %o : i1""",
    ),
    Body(
        "stablehlo_argmax",
        """%g = arith.cmpf ogt, %a, %x : f32
           %n = arith.cmpf une, %a, %a : f32
           %stay = arith.ori %g, %n : i1
           %e = arith.cmpf oeq, %a, %x : f32
           %l = arith.cmpi slt, %j, %i : i32
           %tie = arith.andi %e, %l : i1
           %p = arith.ori %stay, %tie : i1
           %b = arith.select %stay, %a, %x : f32
           %k = arith.select %p, %j, %i : i32""",
        ("f32", "i32"),
    ),
    argmax("last_change", compare("une"), serial=True),
    Body(
        "reversed_minus",
        "%b = arith.subf %x, %a : f32",
        values=WHOLE,
        start="1.0",
        serial=True,
    ),
    Body(
        "decay",
        """%c = arith.constant 0.9 : f32
           %s = arith.mulf %a, %c : f32
           %b = arith.addf %s, %x : f32
           %h = arith.muli %j, %j : i32
           %k = arith.addi %h, %i : i32""",
        ("f32", "i32"),
        WHOLE,
        serial=True,
    ),
]
