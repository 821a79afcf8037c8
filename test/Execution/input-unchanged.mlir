// A tensor argument is not written even as `outs`; --check fails if it changes.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [[1,2],[3,4]] \
// RUN:   | FileCheck %s
// CHECK: 2x2xi32 = [{{\[}}1, 3], [3, 7]]

// RUN: %run %t.so --check --input 3x300008

func.func @sums(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %sums = sweep.scan ins(%x : tensor<?x?xi32>) outs(%x : tensor<?x?xi32>) dim = 1
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return %sums : tensor<?x?xi32>
}
