// Where a value may define itself, ops are left alone.

// RUN: sweep-opt %s --sweep-import --sweep-fuse | FileCheck %s

// CHECK: sweep.scan
%x = tensor.cast %x : tensor<3xf32> to tensor<3xf32>
%y = sweep.scan ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) dim = 0
  combine (%l: f32, %r: f32) { sweep.yield %l : f32 }

// CHECK-LABEL: func @unreachable
func.func @unreachable(%in: tensor<3xf32>) {
  return
^never:
  %out = tensor.cast %out : tensor<f32> to tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%in : tensor<3xf32>) outs(%out : tensor<f32>) dimensions = [0]
  return
}
