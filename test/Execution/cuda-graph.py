# REQUIRES: cuda
# RUN: %compile %S/Inputs/graph.mlir -o %t.so
# RUN: %python %s %t.so

"""Calls can be captured in a CUDA graph, which then serves new data."""

import ctypes
import sys
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

import numpy as np
from compiled_library import Library, Tensor

driver = ctypes.CDLL("libcuda.so.1")


def call_driver(name, *arguments):
    assert driver[name](*arguments) == 0, name


def create(name, *arguments):
    handle = c_void_p()
    call_driver(name, byref(handle), *arguments)
    return handle


gpu = c_int()
call_driver("cuInit", 0)
call_driver("cuDeviceGet", byref(gpu), 0)
call_driver("cuCtxPushCurrent_v2", create("cuDevicePrimaryCtxRetain", gpu))
stream = create("cuStreamCreate", 1)
library = Library(sys.argv[1], "cuda", stream)
workspace = Tensor(library, [1 << 20], np.int8)
library.invoke("sweep_workspace_init", workspace.buffer, c_size_t(workspace.size))

# Descriptors lie among the control words for the first, and in scratch memory for the second.
rng = np.random.default_rng(1)
for shape in [(100_003, 1), (4099, 100)]:
    x, scanned, sums = (
        Tensor(library, own, np.int32) for own in (shape, shape, shape[1:])
    )
    x.fill(0)
    library.call("both", x, scanned, sums)
    call_driver("cuStreamBeginCapture_v2", stream, 0)
    library.invoke("both", *(byref(own.descriptor) for own in (x, scanned, sums)))
    graph = c_void_p()
    call_driver("cuStreamEndCapture", stream, byref(graph))
    executable = create("cuGraphInstantiateWithFlags", graph, c_uint64(0))

    for _ in range(3):
        values = rng.integers(-100, 100, shape, np.int32)
        x.write(values)
        call_driver("cuGraphLaunch", executable, stream)
        np.testing.assert_array_equal(scanned.read(), values.cumsum(0).ravel())
        np.testing.assert_array_equal(sums.read(), values.sum(0))
