// An operator that asserts never sees a value that is not a real partial.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 100001=1 | FileCheck %s
// CHECK: 100001xi64 = [1, 2, 3, ..., 99999, 100000, 100001]

// RUN: %run %t.so --check --input 5=1 | FileCheck %s --check-prefix=FEW
// FEW: 5xi64 = [1, 2, 3, 4, 5]

// The assertion does fire on a real one.
// RUN: not %run %t.so --input 100001=1,70001:0 2>&1 | FileCheck %s --check-prefix=FIRES
// FIRES: error: {{.*}}assert

func.func @sums(%x: tensor<?xi64>) -> tensor<?xi64> {
  %sums = sweep.scan ins(%x : tensor<?xi64>) outs(%x : tensor<?xi64>) dim = 0
    combine (%l: i64, %r: i64) {
      %zero = arith.constant 0 : i64
      %least = arith.minsi %l, %r : i64
      %positive = arith.cmpi sgt, %least, %zero : i64
      cf.assert %positive, "an operand is not positive"
      %sum = arith.addi %l, %r : i64
      sweep.yield %sum : i64
    }
  return %sums : tensor<?xi64>
}
