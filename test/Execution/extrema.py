# RUN: %python %s %t.npy > %t.mlir
# RUN: %run %t.mlir --check --input %t.npy | FileCheck %s
# CHECK: check: passed

"""maximumf and minimumf of every pair of special values, in whole vectors."""

import itertools
import sys

import numpy as np

values = [0.0, -0.0, 1.0, -1.0, 1e-45, -1e-45, np.inf, -np.inf, np.nan, -np.nan, 3, -3]
np.save(sys.argv[1], np.array(list(itertools.product(values, values)), "f4").T.copy())

print("""
func.func @f(%x: tensor<2x144xf32>) -> (tensor<144xf32>, tensor<144xf32>) {
  %out = tensor.empty() : tensor<144xf32>
  %y:2 = sweep.reduce ins(%x, %x : tensor<2x144xf32>, tensor<2x144xf32>)
                      outs(%out, %out : tensor<144xf32>, tensor<144xf32>) dims = [0]
    combine (%l0: f32, %l1: f32, %r0: f32, %r1: f32) {
      %max = arith.maximumf %l0, %r0 : f32
      %min = arith.minimumf %l1, %r1 : f32
      sweep.yield %max, %min : f32, f32
    }
  return %y#0, %y#1 : tensor<144xf32>, tensor<144xf32>
}""")
