# RUN: %python %s %t %compile
# RUN: %run %t.so --check --input %t.x.npy --input %t.y.npy | FileCheck %s
# CHECK: check: passed
# The schedule makes no difference to these ops, and libdevice holds PTX that the
# simulator cannot run.
# UNSUPPORTED: (opencl && simt) || (simulated && cuda)

"""Every comparison of special values, and the ops that a back end may replace."""

import itertools
import subprocess
import sys

import numpy as np

PREDICATES = [
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
]
# Subnormals of f32, of bf16 and of f16 come last.
VALUES = [
    0.0,
    -0.0,
    1.5,
    -1.5,
    7.25,
    np.inf,
    -np.inf,
    np.nan,
    1e-45,
    -1e-45,
    1e-39,
    1e-7,
]

prefix, *compiler = sys.argv[1:]
x, y = np.array(list(itertools.product(VALUES, VALUES)), np.float32).T
np.save(f"{prefix}.x.npy", x)
np.save(f"{prefix}.y.npy", y)

lines, terms = [], []


def add(name, op):
    lines.append(f"%{name} = {op}")
    terms.append(name)


for t in ("f32", "f16", "bf16"):
    for v in "xy":
        cast = "arith.bitcast" if t == "f32" else "arith.truncf"
        lines.append(f"%{v}{t} = {cast} %{v} : f32 to {t}")
    for p in PREDICATES:
        lines.append(f"%is{p}{t} = arith.cmpf {p}, %x{t}, %y{t} : {t}")
        add(f"{p}{t}", f"arith.extui %is{p}{t} : i1 to i32")

lines.append("%bits = arith.bitcast %x : f32 to i32")
for op in ("ctlz", "cttz", "ctpop"):
    add(op, f"math.{op} %bits : i32")
lines.append("%small = arith.shrsi %bits, %eight : i32")
lines.append("%signed = arith.sitofp %small : i32 to f32")
lines.append("%unsigned = arith.uitofp %bits : i32 to f32")
lines.append("%rest = arith.remf %signed, %divisor : f32")
add("unsigned_bits", "arith.bitcast %unsigned : f32 to i32")
for op in ("floor", "ceil", "round", "roundeven", "trunc"):
    lines.append(f"%{op}ed = math.{op} %rest : f32")
    add(op, f"arith.fptosi %{op}ed : f32 to i32")

# A hash of all the results, in which none can cancel another.
for i, term in enumerate(terms):
    lines.append(f"%scaled{i} = arith.muli %hash{i}, %prime : i32")
    lines.append(f"%hash{i + 1} = arith.addi %scaled{i}, %{term} : i32")

body, floats, words = "\n".join(lines), f"tensor<{len(x)}xf32>", f"tensor<{len(x)}xi32>"
module = f"""
func.func @f(%xs: {floats}, %ys: {floats}) -> {words} {{
  %out = tensor.empty() : {words}
  %hashes = sweep.reduce ins(%xs, %ys : {floats}, {floats}) outs(%out : {words}) dims = []
    map (%x: f32, %y: f32) {{
      %hash0 = arith.constant 0 : i32
      %eight = arith.constant 8 : i32
      %prime = arith.constant 1000003 : i32
      %divisor = arith.constant 7.25 : f32
      {body}
      sweep.yield %hash{len(terms)} : i32
    }}
    combine (%l: i32, %r: i32) {{
      sweep.yield %r : i32
    }}
  return %hashes : {words}
}}"""
command = [*compiler, "-", "--with-reference", "-o", f"{prefix}.so"]
subprocess.run(command, input=module, text=True, check=True)
