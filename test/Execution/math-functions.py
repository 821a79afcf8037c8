# RUN: %python %s %t %compile
# RUN: %run %t.so --check --range 0.05:0.95 | FileCheck %s
# CHECK: check: passed
# The schedule makes no difference to the math.
# UNSUPPORTED: opencl && simt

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
lines = []
for t in ("f16", "f32", "f64"):
    cast = {"f16": "arith.truncf %a : f32 to f16", "f64": "arith.extf %a : f32 to f64"}
    lines.append(f"%x{t} = {cast.get(t, 'arith.mulf %a, %a : f32')}")
    lines.append(f"%{t}_0 = math.powf %x{t}, %x{t} : {t}")
    # Magnitudes, so that the functions cannot cancel each other.
    for i, name in enumerate(NAMES):
        lines.append(f"%{name}_{t} = math.{name} %x{t} : {t}")
        lines.append(f"%size{name}{t} = math.absf %{name}_{t} : {t}")
        lines.append(f"%{t}_{i + 1} = arith.addf %{t}_{i}, %size{name}{t} : {t}")

body, last = "\n".join(lines), len(NAMES)
tensors = "tensor<1003xf16>, tensor<1003xf32>, tensor<1003xf64>"
module = f"""
func.func @f(%x: tensor<1003xf32>) -> ({tensors}) {{
  %h = tensor.empty() : tensor<1003xf16>
  %d = tensor.empty() : tensor<1003xf64>
  %y:3 = sweep.reduce ins(%x : tensor<1003xf32>) outs(%h, %x, %d : {tensors}) dims = []
    map (%a: f32) {{
      {body}
      sweep.yield %f16_{last}, %f32_{last}, %f64_{last} : f16, f32, f64
    }}
    combine (%l0: f16, %l1: f32, %l2: f64, %r0: f16, %r1: f32, %r2: f64) {{
      sweep.yield %r0, %r1, %r2 : f16, f32, f64
    }}
  return %y#0, %y#1, %y#2 : {tensors}
}}"""
command = [*sys.argv[2:], "-", "--with-reference", "-o", sys.argv[1] + ".so"]
subprocess.run(command, input=module, text=True, check=True)
