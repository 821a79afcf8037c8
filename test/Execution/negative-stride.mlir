// Rows that are flipped in memory. The storage holds 1, 2, 3, ... upwards.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 130=1.. --input 65 --input 2=0 \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL: 2xi32 = [6370, 2145]

// RUN: %run %t.so --check --input 600016 --input 300008 --input 2=0

!flipped = memref<2x?xi32, strided<[?, 1], offset: ?>>

func.func @sums(%storage: memref<?xi32>, %columns: index, %out: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %back = arith.subi %c0, %columns : index
  %x = memref.reinterpret_cast %storage to offset: [%columns], sizes: [2, %columns],
      strides: [%back, 1] : memref<?xi32> to !flipped
  sweep.reduce ins(%x : !flipped) outs(%out : memref<2xi32>) dims = [1]
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return
}
