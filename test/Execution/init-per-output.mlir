// Each slice starts from its own `init`.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 16x1=1.. --input 16=1 \
// RUN:   | FileCheck %s --check-prefix=UNIT
// UNIT: 16xi32 = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]

// RUN: %run %t.so --check --input 300008x1=1.. --input 300008=1.. \
// RUN:   | FileCheck %s --check-prefix=MANY
// MANY: 300008xi32 = [2, 4, 6, ..., 600012, 600014, 600016]

// RUN: %run %t.so --check --input 3x300008=1 --input [10,20,30] \
// RUN:   | FileCheck %s --check-prefix=SPLIT
// SPLIT: 3xi32 = [300018, 300028, 300038]

func.func @sums(%x: tensor<?x?xi32>, %init: tensor<?xi32>) -> tensor<?xi32> {
  %sums = sweep.reduce ins(%x : tensor<?x?xi32>) outs(%init : tensor<?xi32>)
                       dims = [1] init(%init : tensor<?xi32>)
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return %sums : tensor<?xi32>
}
