# RUN: %python %s %S/Inputs %sweep_clang

"""Each case keeps stack memory after -O3, and none with the plugin."""

import re
import subprocess
import sys
from pathlib import Path

inputs, *with_plugin = sys.argv[1:]
IR = (["-emit-llvm"], r" = alloca ")
PTX = (["--target=nvptx64-nvidia-cuda", "-march=sm_90"], r"\.local\b")
AMDGCN = (["--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib"], r"\bscratch_")
CASES = {
    "optional_pair.cpp": [IR, PTX, AMDGCN],
    "argmax_by_reference.cpp": [IR, PTX, AMDGCN],
    "slots.cpp": [IR, PTX, AMDGCN],
    "julia_padding.ll": [IR],
    "option_select.rs": [IR],
    "slots.rs": [IR],
}


def run(*command, text=None):
    return subprocess.check_output(command, input=text, text=True)


for name, forms in CASES.items():
    source, language = Path(inputs, name), "c++" if name.endswith(".cpp") else "ir"
    text = source.read_text()
    if name.endswith(".rs"):
        text = run("rustc", "-O", "-Cpanic=abort", "--emit=llvm-ir", source, "-o", "-")
    for flags, stack in forms:
        flags = ["-O3", "-S", "-w", *flags, "-x", language, "-", "-o", "-"]
        before = re.findall(stack, run(with_plugin[0], *flags, text=text))
        after = re.findall(stack, run(*with_plugin, *flags, text=text))
        print(name, stack, len(before), len(after))
        assert before, "the case no longer shows the fault"
        assert not after
