// RUN: sweep-opt %s --sweep-lower-kernel-ops | FileCheck %s --implicit-check-not=sweep. --implicit-check-not=alloca

!max = !sweep.partial<f64>
!pair = !sweep.partial<f32, i64>

// CHECK-LABEL: func @combine_branches(
// CHECK-SAME: %[[A_SET:.*]]: i1, %[[A:.*]]: f64, %[[B_SET:.*]]: i1, %[[B:.*]]: f64) -> (i1, f64)
// CHECK-NEXT: %[[VALUE:.*]] = scf.if %[[A_SET]]
// CHECK-NEXT:   scf.if %[[B_SET]]
// CHECK-NEXT:     arith.subf %[[A]], %[[B]]
// CHECK:        } else {
// CHECK-NEXT:     scf.yield %[[A]]
// CHECK:      } else {
// CHECK-NEXT:   scf.yield %[[B]]
// CHECK:      %[[SET:.*]] = arith.ori %[[A_SET]], %[[B_SET]]
// CHECK-NEXT: return %[[SET]], %[[VALUE]]
func.func @combine_branches(%a: !max, %b: !max) -> !max {
  %c = sweep.partial.combine %a, %b : !max {
  ^bb0(%l: f64, %r: f64):
    %d = arith.subf %l, %r : f64
    sweep.yield %d : f64
  }
  return %c : !max
}

// CHECK-LABEL: func @flag_is_one_byte(
// CHECK:      llvm.store {{.*}} : f64
// CHECK-NEXT: %[[FLAG:.*]] = arith.extui %arg0 : i1 to i8
// CHECK-NEXT: llvm.store %[[FLAG]],
// CHECK-NEXT: return
func.func @flag_is_one_byte(%p: !max, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !max, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @index_divides_for_each_dimension(
// CHECK: arith.remui {{.*}} : i64
// CHECK: arith.divui {{.*}} : i64
// CHECK: arith.remui {{.*}} : i64
// CHECK: arith.divui {{.*}} : i64
func.func @index_divides_for_each_dimension(%base: i64, %delta: i32, %n: i64, %stride: i64) -> i64 {
  %offset = sweep.broadcast_index %base + %delta extents [%n, %n, %n] strides [%stride, %stride, %stride]
  return %offset : i64
}

// CHECK-LABEL: func @partials_become_their_parts(
// CHECK:      scf.for {{.*}} -> (i1, f32, i64)
// CHECK-NEXT:   arith.select {{.*}} : i1
// CHECK-NEXT:   arith.select {{.*}} : f32
// CHECK-NEXT:   arith.select {{.*}} : i64
// CHECK-NEXT:   call @use({{.*}}) : (i1, f32, i64) -> ()
func.func @partials_become_their_parts(%start: !pair, %other: !pair, %keep: i1, %n: index) -> !pair {
  %last = scf.for %i = %n to %n step %n iter_args(%p = %start) -> !pair {
    %chosen = arith.select %keep, %p, %other : !pair
    func.call @use(%chosen) : (!pair) -> ()
    scf.yield %chosen : !pair
  }
  return %last : !pair
}
func.func private @use(!pair)
