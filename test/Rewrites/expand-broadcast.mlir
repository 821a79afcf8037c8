// RUN: sweep-opt %s --sweep-expand-broadcast --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not=sweep. --implicit-check-not=i128 --implicit-check-not='mului_extended {{.*}} : i64'

// CHECK-LABEL: func @same_shape(
// CHECK-NEXT: %[[DELTA:.*]] = arith.ext{{.}}i %arg1
// CHECK-NEXT: %[[INDEX:.*]] = arith.addi %arg0, %[[DELTA]]
// CHECK-NEXT: return %[[INDEX]]
func.func @same_shape(%base: i64, %delta: i32, %a: i64, %b: i64, %c: i64) -> i64 {
  %one = arith.constant 1 : i64
  %plane = arith.muli %b, %c : i64
  %offset = sweep.broadcast_index %base + %delta extents [%a, %b, %c] strides [%plane, %c, %one]
  return %offset : i64
}

// CHECK-LABEL: func @scalar(
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0 : i64
// CHECK-NEXT: return %[[ZERO]]
func.func @scalar(%base: i64, %delta: i32, %a: i64, %b: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %offset = sweep.broadcast_index %base + %delta extents [%a, %b] strides [%zero, %zero]
  return %offset : i64
}

// CHECK-LABEL: func @unit_extents_vanish(
// CHECK-NOT: arith.{{div|rem|mul}}
// CHECK:     return
func.func @unit_extents_vanish(%base: i64, %delta: i32, %n: i64, %any: i64) -> i64 {
  %one = arith.constant 1 : i64
  %offset = sweep.broadcast_index %base + %delta extents [%one, %n, %one] strides [%any, %one, %any]
  return %offset : i64
}

// Two extruded dimensions outside two walked ones have one boundary.
// CHECK-LABEL: func @one_multiply_for_each_boundary(
// CHECK:     arith.mului_extended {{.*}} : i32
// CHECK-NOT: arith.mului_extended
func.func @one_multiply_for_each_boundary(%base: i64, %delta: i32, %a: i64, %b: i64, %c: i64, %d: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %offset = sweep.broadcast_index %base + %delta extents [%a, %b, %c, %d] strides [%zero, %zero, %d, %one]
  return %offset : i64
}

// 0x24924925 is the inverse of 7.
// CHECK-LABEL: func @static_extent_has_a_constant_inverse(
// CHECK-NOT: math.ctlz
// CHECK:     arith.mului_extended %{{.*}}, %c613566757_i32
func.func @static_extent_has_a_constant_inverse(%base: i64, %delta: i32, %rows: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %seven = arith.constant 7 : i64
  %offset = sweep.broadcast_index %base + %delta extents [%rows, %seven] strides [%one, %zero]
  return %offset : i64
}

// The base is decoded for each tile, and not in the loop over its elements.
// CHECK-LABEL: func @no_division_in_the_loop(
// CHECK:     scf.for %[[BASE:.*]] = {{.*}} : i64 {
// CHECK:       arith.divui %[[BASE]],
// CHECK:       scf.for {{.*}} : i32 {
// CHECK-NOT:     arith.{{div|rem}}
// CHECK:         arith.mului_extended {{.*}} : i32
// CHECK-NOT:     arith.{{div|rem}}
// CHECK:         call @use
func.func private @use(i64)
func.func @no_division_in_the_loop(%size: i64, %tile: i32, %rows: i64, %columns: i64, %stride: i64) {
  %zero = arith.constant 0 : i64
  %first = arith.constant 0 : i32
  %next = arith.constant 1 : i32
  %step = arith.extui %tile : i32 to i64
  scf.for %base = %zero to %size step %step : i64 {
    scf.for %delta = %first to %tile step %next : i32 {
      %offset = sweep.broadcast_index %base + %delta extents [%rows, %columns] strides [%stride, %zero]
      func.call @use(%offset) : (i64) -> ()
    }
  }
  return
}
