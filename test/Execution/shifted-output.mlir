// A scan into a misaligned view of wider elements leaves its neighbours alone.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [1,2,3] --input 5=-7 \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL: 5xi64 = [-7, 1, 3, 6, -7]

// RUN: %run %t.so --check --input 300007=1 --input 300009=-7 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: 300009xi64 = [-7, 1, 2, ..., 300006, 300007, -7]

!shifted = memref<?xi64, strided<[1], offset: 1>>

func.func @sums(%x: memref<?xi32>, %buffer: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %out = memref.subview %buffer[1] [%n] [1] : memref<?xi64> to !shifted
  sweep.scan ins(%x : memref<?xi32>) outs(%out : !shifted) dim = 0
    map (%narrow: i32) {
      %wide = arith.extsi %narrow : i32 to i64
      sweep.yield %wide : i64
    }
    combine (%l: i64, %r: i64) {
      %c = arith.addi %l, %r : i64
      sweep.yield %c : i64
    }
  return
}
