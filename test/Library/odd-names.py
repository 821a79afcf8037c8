"""Any function name stays text: in the header, symbols, kernels and commands."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s %cc %cxx %sweep_src/runtime/include

import re
import subprocess
import sys
from pathlib import Path

cc, cxx, include = sys.argv[1:]
ODD = ["*/ int x; /*", 'a"b\\', "line\nbreak", "$(touch made)`touch made`", "%s%n"]
ODD += ["Σ größe", "--help", "@options", "llvm.sum", ".L", "n" * 300]
TAKEN = ["std", "linux", "errno", "signbit", "offsetof", "co_await", "INT32_MAX"]


def run(*command):
    return subprocess.check_output(command, text=True)


def write_scans(names):
    with open("names.mlir", "w") as source:
        for name in names:
            spelling = "".join(f"\\{byte:02x}" for byte in name.encode())
            source.write(
                f'func.func @"{spelling}"(%x: memref<3xi32>) {{'
                "  sweep.scan ins(%x : memref<3xi32>) outs(%x : memref<3xi32>) dim = 0"
                "    combine (%l: i32, %r: i32) { sweep.yield %l : i32 }"
                "  return }\n"
            )


# One function has the name of another's kernel.
write_scans(["f"])
kernel = re.search(r"scan_f_\w+", run("sweep-compile", "names.mlir", "--emit=llvm"))[0]
names = [*ODD, *TAKEN, "f", kernel]
write_scans(names)
run("sweep-compile", "names.mlir", "-o", "names.so")
header = run("sweep-compile", "names.mlir", "--emit=header")
declared = re.findall(r"^sweep_status (\w+)\($", header, re.M)
exported = run("llvm-nm", "--dynamic", "--defined-only", "-j", "names.so").split()
assert len(declared) == 2 * len(names)
assert sorted(exported) == sorted([*declared, "sweep_manifest"])
Path("names.h").write_text(header)
Path("user.c").write_text('#include <errno.h>\n#include <math.h>\n#include "names.h"\n')
for compiler in ([cc, "-std=gnu17"], [cxx, "-xc++", "-std=gnu++20"]):
    run(*compiler, "-Werror", "-fsyntax-only", "-I", include, "user.c")

Path("options").write_text("--version")
for name in ODD:
    path = "names.mlir" if name[0] in "@-$" else "names.so"
    printed = run(
        "sweep-run", path, "--device=host", f"--entry={name}", "--input=3=5.."
    )
    assert printed == "argument 0: 3xi32 = [5, 5, 5]\n", name
assert not Path("made").exists()

write_scans(ODD)
for target in ["cuda:sm_90", "hip:gfx942", "opencl:gpu", "metal"]:
    text = run("sweep-compile", "names.mlir", f"--target={target}", "--emit=llvm")
    kernels = re.findall(r"^define .*@(\S*scan_\S*?)\(", text, re.M)
    assert len(kernels) >= len(ODD), target
    assert all(re.fullmatch(r"\w{,80}", name, re.A) for name in kernels), kernels
    run("sweep-compile", "names.mlir", f"--target={target}", "-o", "names.so")
