# RUN: %python %s %t %if metal %{ f32 %} %else %{ f64 %} %compile
# RUN: %run %t.so --check --range 0.05:0.95 | FileCheck %s
# CHECK: check: passed
# The schedule makes no difference to the math, and libdevice holds PTX that the
# simulator cannot run.
# UNSUPPORTED: (opencl && simt) || (simulated && cuda)

"""Each function that comes from a math library, against the reference's libm."""

import subprocess
import sys

NAMES = [
    "acos",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expm1",
]
NAMES += [
    "log",
    "log10",
    "log1p",
    "log2",
    "rsqrt",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
]
prefix, widest, *compiler = sys.argv[1:]
CASTS = {
    "f16": "arith.truncf %a : f32 to f16",
    "f32": "arith.mulf %a, %a : f32",
    "f64": "arith.extf %a : f32 to f64",
}
types = list(CASTS)[: list(CASTS).index(widest) + 1]
lines = []
for t in types:
    lines.append(f"%x{t} = {CASTS[t]}")
    lines.append(f"%{t}_0 = math.powf %x{t}, %x{t} : {t}")
    # Magnitudes, so that the functions cannot cancel each other.
    for i, name in enumerate(NAMES):
        lines.append(f"%{name}_{t} = math.{name} %x{t} : {t}")
        lines.append(f"%size{name}{t} = math.absf %{name}_{t} : {t}")
        lines.append(f"%{t}_{i + 1} = arith.addf %{t}_{i}, %size{name}{t} : {t}")


def each(pattern, separator=", "):
    return separator.join(pattern.format(t=t) for t in types)


body, tensors = "\n".join(lines), each("tensor<1003x{t}>")
module = f"""
func.func @f(%x: tensor<1003xf32>) -> ({tensors}) {{
  {each("%out{t} = tensor.empty() : tensor<1003x{t}>", " ")}
  {each("%y{t}")} = sweep.reduce ins(%x : tensor<1003xf32>)
      outs({each("%out{t}")} : {tensors}) dims = []
    map (%a: f32) {{
      {body}
      sweep.yield {each("%{t}_" + str(len(NAMES)))} : {each("{t}")}
    }}
    combine ({each("%l{t}: {t}")}, {each("%r{t}: {t}")}) {{
      sweep.yield {each("%r{t}")} : {each("{t}")}
    }}
  return {each("%y{t}")} : {tensors}
}}"""
command = [*compiler, "-", "--with-reference", "-o", f"{prefix}.so"]
subprocess.run(command, input=module, text=True, check=True)
