// An empty reduction gives its `init`, and a large one folds it in once.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 0=0 --input 0 \
// RUN:   | FileCheck %s --check-prefix=ZERO
// ZERO: i32 = 0{{$}}

// RUN: %run %t.so --check --input 300007=1 --input 1000 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: i32 = 301007{{$}}

func.func @sum(%x: tensor<?xi32>, %init: i32) -> tensor<i32> {
  %out = tensor.empty() : tensor<i32>
  %sum = sweep.reduce ins(%x : tensor<?xi32>) outs(%out : tensor<i32>) dims = [0]
                      init(%init : i32)
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return %sum : tensor<i32>
}
