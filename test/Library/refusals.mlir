// RUN: split-file %s %t
// RUN: not sweep-run %t/slice.mlir --input [1,2,3,4] --input 3 2>&1 | FileCheck %t/slice.mlir
// RUN: sweep-run %t/slice.mlir --input [1,2,3,4] --input 1 | FileCheck %t/slice.mlir --check-prefix=FITS
// RUN: not sweep-run %t/cast.mlir --input [1,2] 2>&1 | FileCheck %t/cast.mlir
// RUN: not sweep-compile %t/unranked.mlir -o %t.so 2>&1 | FileCheck %t/unranked.mlir
// RUN: not sweep-compile %t/capture.mlir -o %t.so 2>&1 | FileCheck %t/capture.mlir
// RUN: not sweep-compile %t/wide.mlir --target cuda:sm_90 -o %t.so 2>&1 | FileCheck %t/wide.mlir
// RUN: sweep-compile %t/names.mlir --emit header | FileCheck %t/names.mlir

//--- slice.mlir
// CHECK: error: {{.*}}argument 0: memref.subview at slice.mlir:{{[0-9]+}}:{{.*}}out-of-bounds
// FITS: 3xf32 = [2, 3, 4]
func.func @f(%x: tensor<4xf32>, %at: index) -> tensor<3xf32> {
  %y = tensor.extract_slice %x[%at] [3] [1] : tensor<4xf32> to tensor<3xf32>
  return %y : tensor<3xf32>
}

//--- cast.mlir
// CHECK: error: {{.*}}argument 0: memref.cast at cast.mlir:{{[0-9]+}}:{{.*}}size mismatch
func.func @f(%x: tensor<?xf32>) -> tensor<f32> {
  %nine = tensor.cast %x : tensor<?xf32> to tensor<9xf32>
  %out = tensor.empty() : tensor<f32>
  %y = sweep.reduce ins(%nine : tensor<9xf32>) outs(%out : tensor<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      sweep.yield %r : f32
    }
  return %y : tensor<f32>
}

//--- unranked.mlir
// CHECK: unranked.mlir:{{.*}}error: {{.*}}gives an unranked memref
func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {
  %any = memref.cast %x : memref<?xf32> to memref<*xf32>
  %moved = memref.memory_space_cast %any : memref<*xf32> to memref<*xf32, 1>
  memref.copy %moved, %y : memref<*xf32, 1> to memref<?xf32>
  return
}

//--- capture.mlir
// CHECK: capture.mlir:{{.*}}error: {{.*}}uses a value of 'f80' from outside
func.func @f(%x: memref<4xf32>, %z: f32) {
  %wide = arith.extf %z : f32 to f80
  sweep.scan ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %narrow = arith.truncf %wide : f80 to f32
      sweep.yield %narrow : f32
    }
  return
}

//--- wide.mlir
// CHECK: wide.mlir:3:3: error: {{.*}}conversion between floats and integers of over 64 bits
func.func @f(%x: memref<4xi128>, %y: memref<4xf32>) {
  sweep.scan ins(%x : memref<4xi128>) outs(%y : memref<4xf32>) dim = 0
    map (%a: i128) {
      %f = arith.sitofp %a : i128 to f32
      sweep.yield %f : f32
    }
    combine (%l: f32, %r: f32) {
      sweep.yield %r : f32
    }
  return
}

//--- names.mlir
// CHECK: sweep_status random_(
// CHECK: sweep_status int32_t_(
// CHECK: sweep_status DLTensor_(
func.func @random() { return }
func.func @int32_t() { return }
func.func @DLTensor() { return }
