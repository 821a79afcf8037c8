# REQUIRES: rocprim
# RUN: %python %s %S/Inputs/rocprim.hip

"""On gfx942, a row's reduce and scan take no more instructions than rocPRIM's."""

import re
import subprocess
import sys

# Sweep gives part of a wave to a row of 256, and a whole workgroup to the others.
CASES = [("reduce", 256), ("scan", 256), ("reduce", 4096), ("scan", 2048)]
CLANG = ["clang++", "-xhip", "--offload-arch=gfx942", "--offload-device-only"]
CLANG += ["-nogpulib", "--rocm-path=/usr", "-O3", "-D__AMDGCN_WAVEFRONT_SIZE=64"]


def count_instructions(command, kernel, source=None):
    text = subprocess.check_output(command, input=source, text=True)
    body = text.partition(f"\n{kernel}:")[2].partition(".Lfunc_end")[0]
    assert "s_endpgm" in body and "s_swappc" not in body
    return len(re.findall(r"^\t[a-z]", body, re.MULTILINE))


for op, length in CASES:
    rows = f"memref<1024x{length}xf32>"
    out, dim = (rows, "dim = 1") if op == "scan" else ("memref<1024xf32>", "dims = [1]")
    source = f"""func.func @f(%x: {rows}, %y: {out}) {{
      sweep.{op} ins(%x : {rows}) outs(%y : {out}) {dim} combine (%l: f32, %r: f32) {{
        %sum = arith.addf %l, %r : f32
        sweep.yield %sum : f32
      }}
      return
    }}"""
    sweep = ["sweep-compile", "-", "--target=hip:gfx942", "--emit=asm"]
    ours = count_instructions(sweep, f"{op}_f_rows", source)
    peer = [*CLANG, f"-DLENGTH={length}", "-S", sys.argv[1], "-o", "-"]
    theirs = count_instructions(peer, op)
    print(f"{op} of {length}: {ours} against {theirs}")
    assert ours <= theirs
