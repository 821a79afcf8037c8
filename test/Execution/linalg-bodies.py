# This tests the pass, so one CPU and one GPU target stand for the rest.
# REQUIRES: (host && !sse2) || cuda
# RUN: %python %s %t '%compile' '%run'

"""Imported bodies give exactly what upstream's loops give, with NaN, ties and -0."""

import subprocess
import sys

import numpy as np
from bodies import BODIES, COLUMNS, ROWS
from upstream import DTYPES, Call, check_exactly

random = np.random.default_rng(6)


def draw(shape, element, body):
    """Rows differ in how often they hold each value, down to never."""
    values = body.values if element[0] == "f" else [-3, 0, 1, 2, 7]
    weights = random.dirichlet([0.2] * len(values), ROWS) ** 2
    rows = [random.choice(values, shape, p=row / row.sum()) for row in weights]
    return np.array(rows).astype(DTYPES[element])


source, calls = "", []
for body in BODIES:
    for filled in [True, False]:
        name = f"{body.name}_{'filled' if filled else 'given'}"
        text = body.to_mlir(name, filled)
        remarks = subprocess.run(
            ["sweep-opt", "--sweep-import"], input=text, text=True, capture_output=True
        )
        serial = body.serial or (body.serial_from_nan and not filled)
        assert ("runs in order" in remarks.stderr) == serial, (name, remarks.stderr)
        assert "linalg.generic" not in remarks.stdout and remarks.stdout, name
        source += text
        inputs = [draw(COLUMNS, "f32", body)]
        inputs += [] if filled else [draw((), type_, body) for type_ in body.types]
        calls.append(Call(name, inputs))
check_exactly(source, calls, *sys.argv[1:])
