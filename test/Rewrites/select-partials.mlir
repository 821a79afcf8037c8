// RUN: sweep-opt %s --sweep-select-partials | FileCheck %s --implicit-check-not=sweep.partial.combine --implicit-check-not=alloca

!max = !sweep.partial<f32>
!pair = !sweep.partial<f32, i64>
!int = !sweep.partial<i32>

// CHECK-LABEL: func @scalar(
// CHECK-NEXT: %[[A_SET:.*]], %[[A:.*]] = sweep.partial.unpack %arg0
// CHECK-NEXT: %[[B_SET:.*]], %[[B:.*]] = sweep.partial.unpack %arg1
// CHECK-NEXT: %[[BOTH:.*]] = arith.subf %[[A]], %[[B]]
// CHECK-NEXT: %[[IF_A:.*]] = arith.select %[[B_SET]], %[[BOTH]], %[[A]]
// CHECK-NEXT: %[[VALUE:.*]] = arith.select %[[A_SET]], %[[IF_A]], %[[B]]
// CHECK-NEXT: %[[SET:.*]] = arith.ori %[[A_SET]], %[[B_SET]]
// CHECK-NEXT: sweep.partial.make %[[SET]], (%[[VALUE]])
func.func @scalar(%a: !max, %b: !max) -> !max {
  %c = sweep.partial.combine %a, %b : !max {
  ^bb0(%l: f32, %r: f32):
    %d = arith.subf %l, %r : f32
    sweep.yield %d : f32
  }
  return %c : !max
}

// CHECK-LABEL: func @tuple(
// CHECK-NOT:  scf.if
// CHECK:      arith.select {{.*}} : f32
// CHECK-NEXT: arith.select {{.*}} : i64
// CHECK-NEXT: %[[X:.*]] = arith.select {{.*}} : f32
// CHECK-NEXT: %[[N:.*]] = arith.select {{.*}} : i64
// CHECK-NEXT: arith.ori
// CHECK-NEXT: sweep.partial.make %{{.*}}, (%[[X]], %[[N]])
func.func @tuple(%a: !pair, %b: !pair) -> !pair {
  %c = sweep.partial.combine %a, %b : !pair {
  ^bb0(%lx: f32, %ln: i64, %rx: f32, %rn: i64):
    %x = arith.addf %lx, %rx : f32
    %n = arith.addi %ln, %rn : i64
    sweep.yield %x, %n : f32, i64
  }
  return %c : !pair
}

// CHECK-LABEL: func @set_flag_needs_no_select(
// CHECK:      %[[A_SET:.*]], %[[A:.*]] = sweep.partial.unpack %arg0
// CHECK-NEXT: %[[MAX:.*]] = arith.maximumf %[[A]], %arg1
// CHECK-NEXT: %[[VALUE:.*]] = arith.select %[[A_SET]], %[[MAX]], %arg1
// CHECK-NEXT: sweep.partial.make %true, (%[[VALUE]])
func.func @set_flag_needs_no_select(%a: !max, %x: f32) -> !max {
  %true = arith.constant true
  %b = sweep.partial.make %true, (%x) : !max
  %c = sweep.partial.combine %a, %b : !max {
  ^bb0(%l: f32, %r: f32):
    %m = arith.maximumf %l, %r : f32
    sweep.yield %m : f32
  }
  return %c : !max
}

// CHECK-LABEL: func @division_is_guarded(
// CHECK-NEXT: %[[A_SET:.*]], %[[A:.*]] = sweep.partial.unpack %arg0
// CHECK-NEXT: %[[B_SET:.*]], %[[B:.*]] = sweep.partial.unpack %arg1
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %[[A_SET]], %[[B_SET]]
// CHECK-NEXT: scf.if %[[BOTH]]
// CHECK-NEXT:   arith.divsi %[[A]], %[[B]]
// CHECK:      } else {
// CHECK-NEXT:   arith.select %[[A_SET]], %[[A]], %[[B]]
func.func @division_is_guarded(%a: !int, %b: !int) -> !int {
  %c = sweep.partial.combine %a, %b : !int {
  ^bb0(%l: i32, %r: i32):
    %q = arith.divsi %l, %r : i32
    sweep.yield %q : i32
  }
  return %c : !int
}

// Upstream calls a remainder pure.
// CHECK-LABEL: func @remainder_is_guarded(
// CHECK:      scf.if
// CHECK-NEXT:   arith.remui
func.func @remainder_is_guarded(%a: !int, %b: !int) -> !int {
  %c = sweep.partial.combine %a, %b : !int {
  ^bb0(%l: i32, %r: i32):
    %m = arith.remui %l, %r : i32
    sweep.yield %m : i32
  }
  return %c : !int
}

// CHECK-LABEL: func @assertion_is_guarded(
// CHECK:      scf.if
// CHECK-NEXT:   arith.cmpi
// CHECK-NEXT:   cf.assert
func.func @assertion_is_guarded(%a: !int, %b: !int) -> !int {
  %c = sweep.partial.combine %a, %b : !int {
  ^bb0(%l: i32, %r: i32):
    %sorted = arith.cmpi sle, %l, %r : i32
    cf.assert %sorted, "not sorted"
    sweep.yield %r : i32
  }
  return %c : !int
}

// CHECK-LABEL: func @constant_modulus_cannot_trap(
// CHECK-NOT:  scf.if
// CHECK:      arith.remui
// CHECK-NEXT: arith.select
func.func @constant_modulus_cannot_trap(%a: !int, %b: !int) -> !int {
  %seven = arith.constant 7 : i32
  %c = sweep.partial.combine %a, %b : !int {
  ^bb0(%l: i32, %r: i32):
    %s = arith.addi %l, %r : i32
    %m = arith.remui %s, %seven : i32
    sweep.yield %m : i32
  }
  return %c : !int
}

// CHECK-LABEL: func @flag_leaves_the_loop(
// CHECK:      %[[ANY:.*]] = arith.cmpi sgt, %arg2, %c0
// CHECK:      scf.if %[[ANY]]
// CHECK:        %[[SEED:.*]] = arith.select
// CHECK:        %[[LAST:.*]] = scf.for %[[I:.*]] = %c1 to %arg2 step %c1 iter_args(%[[MAX:.*]] = %[[SEED]]) -> (f32) {
// CHECK-NEXT:     %[[X:.*]] = memref.load %arg1[%[[I]]]
// CHECK-NEXT:     %[[NEXT:.*]] = arith.maximumf %[[MAX]], %[[X]]
// CHECK-NEXT:     scf.yield %[[NEXT]]
// CHECK:        sweep.partial.make %true, (%[[LAST]])
// CHECK:      } else {
// CHECK-NEXT:   scf.yield %arg0
func.func @flag_leaves_the_loop(%start: !max, %x: memref<?xf32>, %n: index) -> !max {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %max = scf.for %i = %c0 to %n step %c1 iter_args(%a = %start) -> !max {
    %element = memref.load %x[%i] : memref<?xf32>
    %b = sweep.partial.make %true, (%element) : !max
    %c = sweep.partial.combine %a, %b : !max {
    ^bb0(%l: f32, %r: f32):
      %m = arith.maximumf %l, %r : f32
      sweep.yield %m : f32
    }
    scf.yield %c : !max
  }
  return %max : !max
}

// CHECK-LABEL: func @guard_leaves_the_loop(
// CHECK:      scf.for {{.*}} -> (i32) : i32 {
// CHECK-NEXT:   arith.divsi
// CHECK-NEXT:   scf.yield
func.func @guard_leaves_the_loop(%start: !int, %begin: i32, %end: i32, %step: i32) -> !int {
  %true = arith.constant true
  %quotient = scf.for %i = %begin to %end step %step iter_args(%a = %start) -> !int : i32 {
    %b = sweep.partial.make %true, (%i) : !int
    %c = sweep.partial.combine %a, %b : !int {
    ^bb0(%l: i32, %r: i32):
      %q = arith.divsi %l, %r : i32
      sweep.yield %q : i32
    }
    scf.yield %c : !int
  }
  return %quotient : !int
}

// CHECK-LABEL: func @flag_stays_if_a_trip_may_not_set_it(
// CHECK-NEXT: scf.for {{.*}} -> (!sweep.partial<i32>)
func.func @flag_stays_if_a_trip_may_not_set_it(%start: !int, %b: !int, %begin: i32, %end: i32, %step: i32) -> !int {
  %sum = scf.for %i = %begin to %end step %step iter_args(%a = %start) -> !int : i32 {
    %c = sweep.partial.combine %a, %b : !int {
    ^bb0(%l: i32, %r: i32):
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
    scf.yield %c : !int
  }
  return %sum : !int
}

// CHECK-LABEL: func @barrier_is_not_duplicated(
// CHECK:     gpu.barrier
// CHECK-NOT: gpu.barrier
func.func @barrier_is_not_duplicated(%start: !int, %begin: i32, %end: i32, %step: i32) -> !int {
  %true = arith.constant true
  %last = scf.for %i = %begin to %end step %step iter_args(%a = %start) -> !int : i32 {
    gpu.barrier
    %b = sweep.partial.make %true, (%i) : !int
    scf.yield %b : !int
  }
  return %last : !int
}
