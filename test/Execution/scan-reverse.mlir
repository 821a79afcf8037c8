// `reverse` is flip, scan, flip, with (x, g) + (y, h) = (x * h + y, g * h).

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [1,3,5] --input [2,4,6] \
// RUN:   | FileCheck %s
// CHECK: 3xi32 = [47, 23, 5]

// An odd gain never wraps to zero, so every element's position counts.
// RUN: %run %t.so --check --input 300007 --input 300007=3
// RUN: %run %t.so --check --input 300008 --input 300008=3

func.func @compose(%x: tensor<?xi32>, %g: tensor<?xi32>) -> tensor<?xi32> {
  %all:2 = sweep.scan ins(%x, %g : tensor<?xi32>, tensor<?xi32>)
                      outs(%x, %g : tensor<?xi32>, tensor<?xi32>) dim = 0 reverse
    combine (%lx: i32, %lg: i32, %rx: i32, %rg: i32) {
      %scaled = arith.muli %lx, %rg : i32
      %cx = arith.addi %scaled, %rx : i32
      %cg = arith.muli %lg, %rg : i32
      sweep.yield %cx, %cg : i32, i32
    }
  return %all#0 : tensor<?xi32>
}
