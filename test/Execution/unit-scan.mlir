// Each tile is one step, and most of the last workgroup has no slice.

// RUN: %run %s --check --input 261x1=1.. --input 261x1=0 | FileCheck %s
// CHECK: 261x1xi32 = {{\[\[}}1], [2], [3],
// CHECK: check: passed

func.func @sums(%x: memref<261x1xi32>, %out: memref<261x1xi32>) {
  sweep.scan ins(%x : memref<261x1xi32>) outs(%out : memref<261x1xi32>) dim = 1
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  return
}
