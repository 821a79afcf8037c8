// RUN: mlir-opt %s --load-dialect-plugin=%plugin --load-pass-plugin=%plugin --verify-diagnostics \
// RUN:   --pass-pipeline='builtin.module(func.func(sweep-import))' | FileCheck %s
// RUN: not sweep-compile %s --emit plan 2>&1 | FileCheck %s --check-prefix=ERROR

!matrix = tensor<4x4xf32>

// Only the ops that reach the reduction are taken.
// CHECK-LABEL: func @around(
// CHECK: linalg.fill
// CHECK: linalg.exp
// CHECK: linalg.matmul
// CHECK-NOT: linalg.
// CHECK-COUNT-3: sweep.reduce
// CHECK-NOT: linalg.
// CHECK: return
func.func @around(%a: !matrix, %zero: f32, %out: tensor<f32>) -> tensor<f32> {
  %empty = tensor.empty() : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %b = linalg.exp ins(%a : !matrix) outs(%empty : !matrix) -> !matrix
  %c = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %d = linalg.transpose ins(%c : !matrix) outs(%empty : !matrix) permutation = [1, 0]
  %flat = tensor.collapse_shape %d [[0, 1]] : !matrix into tensor<16xf32>
  %sum = linalg.reduce { arith.addf } ins(%flat : tensor<16xf32>) outs(%out : tensor<f32>) dimensions = [0]
  %root = linalg.sqrt ins(%sum : tensor<f32>) outs(%out : tensor<f32>) -> tensor<f32>
  return %root : tensor<f32>
}

// CHECK-LABEL: func @window(
// CHECK-NEXT: linalg.generic
// ERROR: left-alone.mlir:[[@LINE+3]]:8: error: cannot convert 'linalg.generic' to a fold: (d0, d1) -> (d0 + d1) is not
func.func @window(%x: tensor<6xf32>, %w: tensor<3xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  // expected-remark @below {{is not a projected permutation}}
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x, %w : tensor<6xf32>, tensor<3xf32>) outs(%out : tensor<4xf32>) {
  ^bb0(%in: f32, %weight: f32, %acc: f32):
    %sum = math.fma %in, %weight, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @gather(
// CHECK-NEXT: linalg.reduce
// ERROR: error: cannot convert 'linalg.reduce' to a fold: its body holds 'tensor.extract'
func.func @gather(%at: tensor<6xindex>, %table: tensor<9xf32>, %out: tensor<f32>) -> tensor<f32> {
  // expected-remark @below {{its body holds 'tensor.extract'}}
  %y = linalg.reduce ins(%at : tensor<6xindex>) outs(%out : tensor<f32>) dimensions = [0]
    (%i: index, %acc: f32) {
      %value = tensor.extract %table[%i] : tensor<9xf32>
      %sum = arith.addf %value, %acc : f32
      linalg.yield %sum : f32
    }
  return %y : tensor<f32>
}

// CHECK-LABEL: func private @tiny_floats(
// CHECK-NEXT: linalg.reduce
func.func private @tiny_floats(%x: tensor<6xf8E5M2>, %out: tensor<f8E5M2>) -> tensor<f8E5M2> {
  // expected-remark @below {{it has elements of f8E5M2}}
  %y = linalg.reduce { arith.addf } ins(%x : tensor<6xf8E5M2>) outs(%out : tensor<f8E5M2>) dimensions = [0]
  return %y : tensor<f8E5M2>
}
