// RUN: sweep-opt %s --sweep-lower-to-loops --split-input-file --verify-diagnostics --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=sweep.

// A float accumulates in f64, and is rounded once.
// CHECK-LABEL: func @row_sums(
// CHECK: scf.for %{{.*}} = %c0 to %c4
// CHECK:   scf.for %{{.*}} = %c0 to %c8
// CHECK:     arith.extf {{.*}} : f32 to f64
// CHECK:     arith.addf {{.*}} : f64
// CHECK-NOT: arith.truncf
// CHECK:     scf.yield {{.*}} : {{.*}}, f64
// CHECK:   %[[SUM:.*]] = arith.truncf {{.*}} : f64 to f32
// CHECK:   llvm.store %[[SUM]]
func.func @row_sums(%x: memref<4x8xf32>, %out: memref<4xf32>) {
  sweep.reduce ins(%x : memref<4x8xf32>) outs(%out : memref<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// -----

// CHECK-LABEL: func @earlier_goes_left(
// CHECK: scf.for {{.*}} iter_args({{.*}}%[[CARRY:[a-z0-9]+]] = %arg2)
// CHECK:   %[[X:.*]] = llvm.load
// CHECK:   arith.subi %[[CARRY]], %[[X]]
func.func @earlier_goes_left(%x: memref<8xi32>, %out: memref<8xi32>, %init: i32) {
  sweep.scan ins(%x : memref<8xi32>) outs(%out : memref<8xi32>) dim = 0 init(%init : i32)
    combine (%l: i32, %r: i32) {
      %d = arith.subi %l, %r : i32
      sweep.yield %d : i32
    }
  return
}

// -----

func.func @tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{is on tensors; run sweep-bufferize first}}
  %first = sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return %first : tensor<4xf32>
}
