// An operator that divides by both operands never sees an unset partial's zero.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 100001=1 | FileCheck %s
// CHECK: 100001xi64 = [1, 2, 3, ..., 99999, 100000, 100001]

// RUN: %run %t.so --check --input 5=1 | FileCheck %s --check-prefix=FEW
// FEW: 5xi64 = [1, 2, 3, 4, 5]

// The division survives optimisation. Only the host is sure to trap on it.
// RUN: %if host %{ not --crash %run %t.so --input [1,0] %}

func.func @sums(%x: tensor<?xi64>) -> tensor<?xi64> {
  %sums = sweep.scan ins(%x : tensor<?xi64>) outs(%x : tensor<?xi64>) dim = 0
    combine (%l: i64, %r: i64) {
      %product = arith.muli %l, %r : i64
      %left = arith.divsi %product, %r : i64
      %right = arith.divsi %product, %l : i64
      %sum = arith.addi %left, %right : i64
      sweep.yield %sum : i64
    }
  return %sums : tensor<?xi64>
}
