// An empty kept extent gives an empty result, and needs no `init`.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input 0x2=0 | FileCheck %s
// CHECK: 0xi32 = []

// RUN: %run %t.so --check --input 0x300007=0 | FileCheck %s --check-prefix=WIDE
// WIDE: 0xi32 = []

func.func @min(%x: tensor<?x?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xi32>
  %out = tensor.empty(%rows) : tensor<?xi32>
  %min = sweep.reduce ins(%x : tensor<?x?xi32>) outs(%out : tensor<?xi32>) dims = [1]
    combine (%l: i32, %r: i32) {
      %c = arith.minsi %l, %r : i32
      sweep.yield %c : i32
    }
  return %min : tensor<?xi32>
}
