# RUN: %compile %S/Inputs/float-folds.mlir -o %t.so --tuning \
# RUN:   %if simt %{ group-size=64,resident-groups=64 %} %else %{ chain-bytes=16384,group-bytes=4096 %}
# RUN: %python %s %runtime_dir %device %t.so %if simulated %{ ascending descending %}

"""Float folds that span workgroups give the same bits, however those are scheduled.

The simulator by default keeps several workgroups at hand and stalls some after their
tickets. The other orders run one at a time.
"""

import ctypes
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "Differential" / "Inputs"))
from binding import Context

SHAPES = [(1, 200_000, 1), (3, 30_001, 1), (1, 20_000, 8), (1, 1500, 100)]
WORKSPACES = ["own", "unwritten", "garbage", "own"]

runtime, device, path, *orders = sys.argv[1:]
context = Context(runtime, device)
rng = np.random.default_rng(7)
inputs = [rng.random(shape, np.float32) for shape in SHAPES]

symbols = ctypes.CDLL(path)
for name, fold in [("reduce", np.sum), ("scan", np.cumsum)]:
    library = SimpleNamespace(f=symbols[name], f_query=symbols[f"{name}_query"])
    first = {}
    for turn, workspace in enumerate(WORKSPACES):
        os.environ["SWEEP_SIMULATOR_ORDER"] = ["", *orders][turn % (len(orders) + 1)]
        # The context's own workspace goes from each shape to the next.
        for x in inputs:
            expected = fold(x, 1, float)
            y = np.zeros(expected.shape, np.float32)
            context.call(library, [(x, x, 2), (y, y, 2)], workspace)
            np.testing.assert_allclose(y, expected, 1e-5)
            np.testing.assert_array_equal(y, first.setdefault(x.shape, y))
