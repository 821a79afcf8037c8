// RUN: sweep-compile %s --emit plan | FileCheck %s

// CHECK: @proved_through_several_ops: commutative
func.func @proved_through_several_ops(%x: memref<64xi32>, %out: memref<i32>) {
  sweep.reduce ins(%x : memref<64xi32>) outs(%out : memref<i32>) dims = [0]
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      %product = arith.muli %l, %r : i32
      %c = arith.addi %sum, %product : i32
      sweep.yield %c : i32
    }
  return
}

// CHECK: @last_nonzero: ordered
func.func @last_nonzero(%x: memref<64xi32>, %out: memref<i32>) {
  sweep.reduce ins(%x : memref<64xi32>) outs(%out : memref<i32>) dims = [0]
    combine (%l: i32, %r: i32) {
      %zero = arith.constant 0 : i32
      %skip = arith.cmpi eq, %r, %zero : i32
      %c = arith.select %skip, %l, %r : i32
      sweep.yield %c : i32
    }
  return
}

// CHECK: @stated: commutative
func.func @stated(%x: memref<64xi32>, %out: memref<i32>) {
  sweep.reduce ins(%x : memref<64xi32>) outs(%out : memref<i32>) dims = [0] commutative
    combine (%l: i32, %r: i32) {
      %less = arith.cmpi slt, %l, %r : i32
      %c = arith.select %less, %l, %r : i32
      sweep.yield %c : i32
    }
  return
}

// CHECK: @assertion_sees_the_order: ordered
func.func @assertion_sees_the_order(%x: memref<64xi32>, %out: memref<i32>) {
  sweep.reduce ins(%x : memref<64xi32>) outs(%out : memref<i32>) dims = [0]
    combine (%l: i32, %r: i32) {
      %sorted = arith.cmpi sle, %l, %r : i32
      cf.assert %sorted, "not sorted"
      %c = arith.maxsi %l, %r : i32
      sweep.yield %c : i32
    }
  return
}
