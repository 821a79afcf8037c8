// RUN: sweep-opt %s --sweep-expand-broadcast --canonicalize | FileCheck %s

// The launch computes the inverse of an extent, once for both of its uses.
// CHECK-LABEL: func @launch(
// CHECK:       math.ctlz
// CHECK:       arith.divui
// CHECK-NOT:   math.ctlz
// CHECK:       gpu.launch_func {{.*}} args(%arg0 : i64, %arg1 : i32, %arg2 : i64, %arg3 : !llvm.ptr<1>, %{{[0-9]+}} : i32, %{{[0-9]+}} : i32)

// CHECK-LABEL: gpu.func @kernel(
// CHECK-SAME:  !llvm.ptr<1>, %[[MULTIPLIER:[^ ]*]]: i32, %[[SHIFT:[^ ]*]]: i32) kernel
// CHECK-NOT:   math.ctlz
// CHECK:       arith.mului_extended %{{.*}}, %[[MULTIPLIER]]
// CHECK:       arith.shrui %{{.*}}, %[[SHIFT]]
// CHECK-NOT:   math.ctlz
// CHECK:       arith.mului_extended %{{.*}}, %[[MULTIPLIER]]

// Its callers are unknown, so its signature must stay.
// CHECK-LABEL: gpu.func @never_launched(
// CHECK-SAME:  !llvm.ptr<1>) kernel
// CHECK:       math.ctlz
module attributes {gpu.container_module} {
  func.func @launch(%base: i64, %delta: i32, %n: i64, %out: !llvm.ptr<1>) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@kernel blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%base : i64, %delta : i32, %n : i64, %out : !llvm.ptr<1>)
    return
  }

  gpu.module @kernels {
    gpu.func @kernel(%base: i64, %delta: i32, %n: i64, %out: !llvm.ptr<1>) kernel {
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      %row = sweep.broadcast_index %base + %delta extents [%n, %n] strides [%one, %zero]
      %column = sweep.broadcast_index %base + %delta extents [%n, %n] strides [%zero, %one]
      %both = arith.xori %row, %column : i64
      llvm.store %both, %out : i64, !llvm.ptr<1>
      gpu.return
    }

    gpu.func @never_launched(%base: i64, %delta: i32, %n: i64, %out: !llvm.ptr<1>) kernel {
      %zero = arith.constant 0 : i64
      %row = sweep.broadcast_index %base + %delta extents [%n, %n] strides [%n, %zero]
      llvm.store %row, %out : i64, !llvm.ptr<1>
      gpu.return
    }
  }
}
