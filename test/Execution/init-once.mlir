// `init` is folded in once, however many workgroups share the scan.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 513=1 --input 1 \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL: 513xi32 = [2, 3, 4, ..., 512, 513, 514]

// RUN: %run %t.so --check --input 300007=1 --input 1 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: 300007xi32 = [2, 3, 4, ..., 300006, 300007, 300008]

func.func @sums(%x: tensor<?xi32>, %init: i32) -> tensor<?xi32> {
  %sums = sweep.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) dim = 0
                     init(%init : i32)
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return %sums : tensor<?xi32>
}
