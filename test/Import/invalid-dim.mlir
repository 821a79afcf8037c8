// RUN: not sweep-opt %s --sweep-pipeline 2>&1 | FileCheck %s
// RUN: not sweep-compile %s --emit plan 2>&1 | FileCheck %s

func.func @f(%x: tensor<?x?xf32>) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  // CHECK: invalid-dim.mlir:[[@LINE+1]]:11: error: 'tensor.dim' op dimension 2 is out of range for rank 2
  %size = tensor.dim %x, %c2 : tensor<?x?xf32>
  %y = tensor.empty(%size) : tensor<?xf32>
  return %y : tensor<?xf32>
}
