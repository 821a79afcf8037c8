// Scans finish when only one workgroup runs at a time.

// A GPU cannot be held to one.
// UNSUPPORTED: (cuda || hip || level-zero) && !simulated

// RUN: %compile %s --with-reference -o %t.so

// RUN: %one_thread %run %t.so --check --input 1x3000008=1 | FileCheck %s --check-prefix=ROW
// ROW: 1, 2, 3, ..., 3000006, 3000007, 3000008]

// RUN: %one_thread %run %t.so --check --input 3x300008 --layout 0=0:1,3

func.func @sums(%x: memref<?x?xi32, strided<[?, ?]>>) {
  sweep.scan ins(%x : memref<?x?xi32, strided<[?, ?]>>)
             outs(%x : memref<?x?xi32, strided<[?, ?]>>) dim = 1
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return
}
