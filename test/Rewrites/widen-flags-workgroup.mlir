// RUN: sweep-opt %s --sweep-widen-flags | FileCheck %s --check-prefixes=CHECK,BITS64
// RUN: sweep-opt %s --sweep-widen-flags=workgroup-flag-bits=32 | FileCheck %s --check-prefixes=CHECK,BITS32
// RUN: sweep-opt %s --sweep-widen-flags=workgroup-flag-bits=8 | FileCheck %s --check-prefixes=CHECK,BITS8

// RUN: not sweep-opt %s --sweep-widen-flags=workgroup-flag-bits=128 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: error: workgroup-flag-bits is 128; expected 8, 16, 32 or 64

// CHECK-LABEL: func @workgroup(
// BITS64:      arith.extui %set : i1 to i64
// BITS32:      arith.extui %set : i1 to i32
// BITS32:      llvm.store %c0_i32
// One-byte flags follow all 10 values.
// BITS8:       %[[VALUES:.*]] = arith.constant 80 : i64
// BITS8:       arith.addi %arg2, %[[VALUES]]
// BITS8:       arith.extui %set : i1 to i8
func.func @workgroup(%p: !sweep.partial<f64>, %array: !llvm.ptr<3>, %i: i64) {
  sweep.partial.store %p, %array[%i] capacity 10 : !sweep.partial<f64>, !llvm.ptr<3>
  return
}

// CHECK-LABEL: func @global_memory_is_unaffected(
// CHECK: arith.extui %set : i1 to i64
func.func @global_memory_is_unaffected(%p: !sweep.partial<f64>, %array: !llvm.ptr<1>, %i: i64) {
  sweep.partial.store %p, %array[%i] : !sweep.partial<f64>, !llvm.ptr<1>
  return
}
