# RUN: env PYTHONPATH=%sweep_src:%S/../Inputs %python %s %t '%compile' '%run'

"""The benchmark's linalg and TOSA functions match upstream's loops, run in f64."""

import re
import sys

import numpy as np
from upstream import Call, run_sweep, run_upstream

from bench.linalg.models import MODELS

ROWS, COLUMNS = 37, 1100
random = np.random.default_rng(6)


def draw(model):
    arguments = model.get_types(ROWS, COLUMNS)[:-1]
    return [random.normal(1, 3, shape).astype("f4") for shape, _ in arguments]


def write(element):
    functions = (model.to_mlir(ROWS, COLUMNS, element) for model in MODELS)
    # Each file has its own aliases.
    return "".join(
        re.sub(r"#(?=[a-z])", f"#m{number}_", text)
        for number, text in enumerate(functions)
    )


calls = [Call(model.name, draw(model)) for model in MODELS]
wide = [Call(call.entry, [x.astype("f8") for x in call.inputs]) for call in calls]
results = run_sweep(write("f32"), calls, *sys.argv[1:])
references = run_upstream(write("f64"), wide, sys.argv[1])
for call, [actual], [expected] in zip(calls, results, references, strict=True):
    assert actual.shape == expected.shape, call.entry
    # A softmax has no cancellation, so even its tiny values must be right.
    slack = 0 if "softmax" in call.entry else 1e-6 * np.abs(expected).max()
    np.testing.assert_allclose(actual, expected, 1e-5, slack, err_msg=call.entry)
