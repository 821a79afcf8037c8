"""The operators of the benchmark's rows and of the bundle's checks."""

from dataclasses import replace

from .workload import Operator


def fieldwise(op: str, *fields: str) -> Operator:
    """Applies one commutative arith op to each field."""
    lines = [
        f"%c{i} = arith.{op} %l{i}, %r{i} : {field}" for i, field in enumerate(fields)
    ]
    values = ", ".join(f"%c{i}" for i in range(len(fields)))
    lines.append(f"sweep.yield {values} : {', '.join(fields)}")
    return Operator("_".join([op, *fields]), fields, "\n".join(lines), commutative=True)


def with_neutral(operator: Operator, *values: str) -> Operator:
    return replace(operator, name=f"{operator.name}_neutral", neutral=values)


SUM = fieldwise("addf", "f32")
MAX = fieldwise("maximumf", "f32")
MAX_PAIR = fieldwise("maximumf", "f32", "f32")
MINUS_INFINITY = "0xFF800000"


def _sum_of(name: str, elements: tuple[str, ...], lines: list[str]) -> Operator:
    """Sums %term, which `lines` compute from {0}, {1}, ...: the elements as f32."""
    values, widen = [], []
    for i, element in enumerate(elements):
        values.append(f"%x{i}" if element == "f32" else f"%wide{i}")
        if element != "f32":
            widen.append(f"%wide{i} = arith.extf %x{i} : {element} to f32")
    body = "\n".join([*widen, *lines, "sweep.yield %term : f32"]).format(*values)
    return replace(SUM, name=f"{name}_{elements[0]}", elements=elements, map=body)


def sum_of_squares(element: str) -> Operator:
    return _sum_of("squares", (element,), ["%term = arith.mulf {0}, {0} : f32"])


def squared_deviation(element: str) -> Operator:
    lines = ["%d = arith.subf {0}, {1} : f32", "%term = arith.mulf %d, %d : f32"]
    return _sum_of("deviation", (element, element), lines)


SUM_OF_EXP = _sum_of(
    "exp",
    ("f32", "f32"),
    ["%d = arith.subf {0}, {1} : f32", "%term = math.exp %d : f32"],
)


def extremum_at(
    name: str,
    comparison: str,
    dim: int,
    *,
    keeps_value: bool = False,
    value: str = "f32",
    at: str = "i64",
) -> Operator:
    """The position of the extreme along `dim`. The first wins, so the order is free."""
    return Operator(
        f"{name}{dim}",
        fields=(value, at),
        elements=(value,),
        map=f"""
            %index = sweep.index {dim} : index
            %at = arith.index_cast %index : index to {at}
            sweep.yield %x0, %at : {value}, {at}
        """,
        combine=f"""
            %better = arith.cmpf {comparison}, %r0, %l0 : {value}
            %equal = arith.cmpf oeq, %r0, %l0 : {value}
            %earlier = arith.cmpi slt, %r1, %l1 : {at}
            %tie = arith.andi %equal, %earlier : i1
            %right = arith.ori %better, %tie : i1
            %value = arith.select %right, %r0, %l0 : {value}
            %at = arith.select %right, %r1, %l1 : {at}
            sweep.yield %value, %at : {value}, {at}
        """,
        finalize="" if keeps_value else f"sweep.yield %p1 : {at}",
        results=() if keeps_value else (at,),
        commutative=True,
    )


# A tuple with padding.
ARGMAX = replace(
    extremum_at("argmax", "ogt", 1, keeps_value=True, value="f64", at="i32"),
    name="argmax",
)

# Composes maps h -> a * h + b, which do not commute. An odd `a` never wraps to
# zero, so every element and its place show in the result.
AFFINE = Operator(
    "affine",
    fields=("i32", "i32"),
    map="""
        %one = arith.constant 1 : i32
        %odd = arith.ori %x0, %one : i32
        sweep.yield %odd, %x1 : i32, i32
    """,
    combine="""
        %a = arith.muli %l0, %r0 : i32
        %carried = arith.muli %l1, %r0 : i32
        %b = arith.addi %carried, %r1 : i32
        sweep.yield %a, %b : i32, i32
    """,
)

# A sum of positive numbers, which reports a fault if it meets any other.
POSITIVE_SUM = Operator(
    "positive_sum",
    fields=("i64",),
    combine="""
        %zero = arith.constant 0 : i64
        %least = arith.minsi %l0, %r0 : i64
        %positive = arith.cmpi sgt, %least, %zero : i64
        cf.assert %positive, "not a positive number"
        %sum = arith.addi %l0, %r0 : i64
        sweep.yield %sum : i64
    """,
)


# h[i] = a[i] * h[i-1] + b[i]. Only h is stored.
RECURRENCE = Operator(
    "recurrence",
    fields=("f32", "f32"),
    combine="""
        %a = arith.mulf %l0, %r0 : f32
        %carried = arith.mulf %l1, %r0 : f32
        %b = arith.addf %carried, %r1 : f32
        sweep.yield %a, %b : f32, f32
    """,
    finalize="sweep.yield %p1 : f32",
    results=("f32",),
)

# Each of a matrix's entries, in row-major order, comes from its own array.
MATRIX_PRODUCT = Operator(
    "matrix_product",
    fields=("f32",) * 4,
    combine="\n".join(
        f"%u{i}{j} = arith.mulf %l{2 * i}, %r{j} : f32\n"
        f"%v{i}{j} = arith.mulf %l{2 * i + 1}, %r{2 + j} : f32\n"
        f"%c{i}{j} = arith.addf %u{i}{j}, %v{i}{j} : f32"
        for i in (0, 1)
        for j in (0, 1)
    )
    + "\nsweep.yield %c00, %c01, %c10, %c11 : f32, f32, f32, f32",
)

# The partial is a count, a mean and a sum of squared deviations.
WELFORD = Operator(
    "welford",
    fields=("f32",) * 3,
    elements=("f32",),
    map="""
        %one = arith.constant 1.0 : f32
        %zero = arith.constant 0.0 : f32
        sweep.yield %one, %x0, %zero : f32, f32, f32
    """,
    combine="""
        %n = arith.addf %l0, %r0 : f32
        %share = arith.divf %r0, %n : f32
        %delta = arith.subf %r1, %l1 : f32
        %shift = arith.mulf %delta, %share : f32
        %mean = arith.addf %l1, %shift : f32
        %weighted = arith.mulf %delta, %l0 : f32
        %between = arith.mulf %weighted, %shift : f32
        %within = arith.addf %l2, %r2 : f32
        %squares = arith.addf %within, %between : f32
        sweep.yield %n, %mean, %squares : f32, f32, f32
    """,
    finalize="""
        %variance = arith.divf %p2, %p0 : f32
        sweep.yield %p1, %variance : f32, f32
    """,
    results=("f32", "f32"),
    commutative=True,
)

# The sum of x * a * b.
WEIGHTED_SUM = _sum_of(
    "weighted",
    ("f32",) * 3,
    ["%weight = arith.mulf {1}, {2} : f32", "%term = arith.mulf %weight, {0} : f32"],
)
