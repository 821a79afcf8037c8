# RUN: env PYTHONPATH=%sweep_src %python %s %t > %t.mlir
# RUN: sweep-run %t.mlir --device host --check --input %t.0.npy --input %t.1.npy --input %t.2.npy \
# RUN:   | FileCheck %s
# CHECK: check: passed

"""At one of these values, three ops' error bounds cancel in two runs of the reference."""

import sys

import numpy as np

from bench.linalg.models import Model

ROWS, COLUMNS = 200_000, 50

random = np.random.default_rng(0)
for number, shape in enumerate([(ROWS, COLUMNS), COLUMNS, COLUMNS]):
    values = random.standard_normal(shape, np.float32)
    np.save(
        f"{sys.argv[1]}.{number}.npy",
        values[147_900:148_156] if number == 0 else values,
    )
print(Model("linalg_layer_norm").to_mlir(256, COLUMNS))
