// RUN: sweep-opt %s --sweep-widen-flags | FileCheck %s --implicit-check-not=llvm.store --implicit-check-not=llvm.load

// widen-flags-bytes.py shows by execution that these stores cover every byte.

// CHECK-LABEL: func @f64(
// CHECK:      llvm.store {{.*}} {alignment = 16 : i64} : f64
// CHECK:      %[[FLAG:.*]] = arith.extui %set : i1 to i64
// CHECK-NEXT: llvm.store %[[FLAG]], {{.*}} {alignment = 8 : i64} : i64
func.func @f64(%p: !sweep.partial<f64>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<f64>, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @load_reads_the_whole_flag(
// CHECK:      %[[VALUE:.*]] = llvm.load {{.*}} -> f64
// CHECK-NEXT: %[[FLAG:.*]] = llvm.load {{.*}} -> i64
// CHECK-NEXT: %[[SET:.*]] = arith.trunci %[[FLAG]] : i64 to i1
// CHECK-NEXT: sweep.partial.make %[[SET]], (%[[VALUE]])
func.func @load_reads_the_whole_flag(%array: !llvm.ptr<1>, %i: i64) -> !sweep.partial<f64> {
  %p = sweep.partial.load %array[%i] : !sweep.partial<f64>, !llvm.ptr<1>
  return %p : !sweep.partial<f64>
}

// CHECK-LABEL: func @no_padding_no_growth(
// CHECK: arith.constant 2 : i64
// CHECK: llvm.store {{.*}} : i8
// CHECK: llvm.store {{.*}} : i8
func.func @no_padding_no_growth(%p: !sweep.partial<i8>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<i8>, !llvm.ptr<1>
  return
}

// Sixteen bytes follow the value: a flag of 64 bits, then zeros.
// CHECK-LABEL: func @i128(
// CHECK:      llvm.store {{.*}} : i128
// CHECK:      %[[FLAG:.*]] = arith.extui %set : i1 to i64
// CHECK-NEXT: llvm.store %[[FLAG]],
// CHECK:      llvm.store %c0_i64{{.*}} : i64
func.func @i128(%p: !sweep.partial<i128>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<i128>, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @vector(
// CHECK:      llvm.store {{.*}} : vector<4xf32>
// CHECK:      %[[FLAG:.*]] = arith.extui %set : i1 to i64
// CHECK-NEXT: llvm.store %[[FLAG]],
// CHECK:      llvm.store %c0_i64{{.*}} : i64
func.func @vector(%p: !sweep.partial<vector<4xf32>>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<vector<4xf32>>, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @padding_between_fields(
// CHECK: llvm.store %fields#0, {{.*}} : i8
// CHECK: llvm.store %c0_i8{{.*}} : i8
// CHECK: llvm.store %c0_i16{{.*}} : i16
// CHECK: llvm.store %c0_i32{{.*}} : i32
// CHECK: llvm.store %fields#1, {{.*}} : f64
// CHECK: llvm.store {{.*}} : i64
func.func @padding_between_fields(%p: !sweep.partial<i8, f64>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<i8, f64>, !llvm.ptr<1>
  return
}

// The flag is at byte 10, so it can be no wider than 16 bits.
// CHECK-LABEL: func @flag_stays_aligned(
// CHECK:      llvm.store {{.*}} : f64
// CHECK:      llvm.store {{.*}} : i16
// CHECK:      %[[FLAG:.*]] = arith.extui %set : i1 to i16
// CHECK-NEXT: llvm.store %[[FLAG]],
// CHECK:      llvm.store %c0_i32{{.*}} : i32
func.func @flag_stays_aligned(%p: !sweep.partial<f64, i16>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<f64, i16>, !llvm.ptr<1>
  return
}
