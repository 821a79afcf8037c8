"""Seeded mutations of MLIR, most of which still parse and so reach the passes."""

import re
from pathlib import Path

from mutator import NUMBERS, mutate_tokens

ROOT = Path(__file__).parents[3]
FOLDERS = ["examples", "bench/linalg/models", "test"]

INTEGERS = [
    "i0",
    "i1",
    "i7",
    "i8",
    "i32",
    "i64",
    "i128",
    "i129",
    "si32",
    "ui8",
    "index",
]
FLOATS = ["f16", "bf16", "f32", "f64", "f80", "f128", "tf32", "f8E5M2", "f4E2M1FN"]
OTHERS = ["complex<f32>", "complex<f16>", "complex<i32>", "vector<4xf32>", "none"]
OTHERS += ["vector<3xi8>", "vector<2x2xf32>", "vector<[4]xf32>", "vector<f32>"]
EXTENTS = ["?", "?", "0", "1", "2", "4294967297", "274877906944", str(2**63 - 1)]
LAYOUTS = [
    "1",
    '"space"',
    "strided<[0]>",
    "strided<[-1], offset: ?>",
    "strided<[?, ?]>",
]
LAYOUTS += ["affine_map<(i) -> (i mod 2)>", f"strided<[{2**63 - 1}]>"]
CLAUSES = ["commutative", "serial", "exclusive", "reverse", "indexing_maps = []"]


def spell(pattern, words):
    return [pattern.format(word) for word in words.split()]


# The members of a family can often stand in for each other.
FAMILIES = [
    [*spell("arith.{}f", "add sub mul div rem maximum maxnum"), "math.powf"],
    [*spell("arith.{}i", "add sub mul divs remu and xor shl maxs"), "math.ipowi"],
    spell("math.{}", "exp log sqrt rsqrt tanh erf absf roundeven"),
    spell("linalg.{}", "add sub mul div max powf"),
    spell("linalg.{}", "exp square copy negf reciprocal"),
    spell("tosa.reduce_{}", "sum max min product any all"),
    spell("tosa.{}", "add sub maximum pow intdiv bitwise_and"),
    spell("tosa.{}", "exp rsqrt reciprocal abs sigmoid cast identity"),
    spell("cmpf {},", "ogt oge olt oeq ugt ule une uno true false"),
    spell("cmpi {},", "sgt sge slt ult eq ne"),
    ['"parallel"', '"reduction"'],
    ["tensor<", "memref<", "vector<"],
    ["func.func", "func.func private"],
    ["sweep.yield", "linalg.yield", "scf.yield", "return"],
]


def prune(aliases, function):
    """Drops the aliases that `function` does not use, where a mutation is wasted."""
    kept = ""
    for alias in reversed(re.split(r"^(?=[#!])", aliases, flags=re.M)):
        if alias and alias.split()[0] in kept + function:
            kept = alias + kept
    return kept


def find_samples():
    """Gives each function of the repository's files, with its file's aliases."""
    samples = []
    for path in sorted(
        p for folder in FOLDERS for p in (ROOT / folder).rglob("*.mlir")
    ):
        if path.name.startswith("invalid"):
            continue
        for part in re.split(r"^// ?---.*", path.read_text(), flags=re.M):
            part = re.sub(r"^\s*//.*\n", "", part, flags=re.M)
            aliases = "".join(re.findall(r"^[#!].*\n(?:[ }\]].*\n)*", part, re.M))
            functions = re.findall(r"^func\.func.*?^}\n", part, re.M | re.S)
            samples += [prune(aliases, function) + function for function in functions]
    return samples


def replace(rng, text, pattern, choices):
    """Replaces one match, or else all that read the same, which keeps types equal."""
    matches = list(re.finditer(pattern, text))
    if not matches:
        return text
    found, new = rng.choice(matches), str(rng.choice(choices))
    if rng.random() < 0.15:
        return text[: found.start()] + new + text[found.end() :]
    return re.sub(pattern, lambda m: new if m[0] == found[0] else m[0], text)


def change_element(rng, text):
    family = rng.choice([INTEGERS, FLOATS, FLOATS])
    pattern = r"(?<![a-wyz%])" + (r"i\d+\b" if family is INTEGERS else r"b?f\d+\b")
    return replace(rng, text, pattern, family if rng.random() < 0.8 else OTHERS)


def change_extent(rng, text):
    return replace(rng, text, r"(?<=[<x])(\d+|\?)(?=x)", EXTENTS)


def change_array(rng, text):
    arrays = re.findall(r"(?:tensor|memref)<[^<>]*>", text)
    if not arrays:
        return text
    old = rng.choice(arrays)
    kind, element = old[:7], re.sub(r"^\w+<([\d?]+x)*", "", old)
    new = [*arrays, kind + element, f"{kind}*x{element}", element[:-1]]
    new += [old.replace("<", "<" + "1x" * rng.choice([1, 10, 12]))]
    new += [f"{old[:-1]}, {rng.choice(LAYOUTS)}>"] * 3
    return replace(rng, text, re.escape(old), [rng.choice(new)])


def change_word(rng, text):
    present = [(f, word) for f in FAMILIES for word in f if word in text]
    family, word = rng.choice(present or [([""], "^")])
    return replace(rng, text, re.escape(word), family)


def change_operand(rng, text):
    """Uses another value that is defined earlier."""
    names = list(re.finditer(r"%\w+", text))
    if len(names) < 2:
        return text
    at = rng.randrange(1, len(names))
    other = rng.choice(names[max(at - rng.choice([3, 99]), 0) : at])
    return text[: names[at].start()] + other[0] + text[names[at].end() :]


def change_map(rng, text):
    dims = ["0", "1", "{0}", "{1}", "{0} + {1}", "{0} * 2", "{0} floordiv 2"]
    maps = list(re.finditer(r"affine_map<\((.+?)\) -> \((.*?)\)>", text))
    if not maps:
        return text
    found = rng.choice(maps)
    names, results = found[1].split(", "), found[2].split(", ")
    results[rng.randrange(len(results))] = rng.choice(dims).format(
        *rng.choices(names, k=2)
    )
    if rng.random() < 0.3:
        results = rng.sample(found[2].split(", "), len(results))
    return text[: found.start(2)] + ", ".join(results) + text[found.end(2) :]


def change_number(rng, text):
    return replace(rng, text, r"(?<![\w.%])\d+(?![\w.])", NUMBERS)


def change_list(rng, text):
    lists = ["[]", "[0]", "[1]", "[0, 1]", "[1, 0]", "[0, 0]", "[0, 2]", "[-1]"]
    return replace(rng, text, r"\[[\d, ]*\]", lists)


def add_clause(rng, text):
    clause = rng.choice(CLAUSES)
    return re.sub(r"dims? = (\d+|\[.*?\])", rf"\g<0> {clause}", text, count=1)


def change_line(rng, text):
    lines = text.splitlines(keepends=True) or [""]
    line = rng.choice(lines)
    if rng.random() < 0.6:
        lines.remove(line)
    if rng.random() < 0.7:
        lines.insert(rng.randint(0, len(lines)), line)
    return "".join(lines)


MUTATIONS = [change_element, change_extent, change_word, change_operand] * 2
MUTATIONS += [change_array, change_map, change_number, change_list, add_clause]
MUTATIONS += [change_line, mutate_tokens]


def mutate(rng, text):
    for _ in range(rng.choice([1, 1, 1, 1, 2, 3])):
        before = text
        while text == before:
            text = rng.choice(MUTATIONS)(rng, text)
    return text
