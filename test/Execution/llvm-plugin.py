# REQUIRES: cuda
# RUN: rm -rf %t && env PYTHONPATH=%sweep_src %python %s %sweep_build/bin %t \
# RUN:   %if simulated %{ -emit-llvm %} | FileCheck %s
#
# CHECK: | fold_pairs
# CHECK: | runs_of_8

"""The LLVM plugin's C++ cases give the same results with and without it on CUDA."""

import sys
from pathlib import Path

from bench.plugin.cases import build_for_cuda
from bench.plugin.timing import measure

tools, folder = map(Path, sys.argv[1:3])
build_for_cuda(tools, folder, "sm_75", *sys.argv[3:])
print(measure(tools, "cuda", folder, quick=True))
