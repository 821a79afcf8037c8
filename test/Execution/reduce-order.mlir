// A reduction keeps its operands in order: (x, g) + (y, h) = (x * h + y, g * h).

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [1,2,3] --input 3=10 \
// RUN:   | FileCheck %s
// CHECK: result 0: i32 = 123{{$}}
// CHECK: result 1: i32 = 1000{{$}}

// An odd gain never wraps to zero, so every element's position counts.
// RUN: %run %t.so --check --input 300007 --input 300007=3

func.func @compose(%x: tensor<?xi32>, %g: tensor<?xi32>) -> (tensor<i32>, tensor<i32>) {
  %out = tensor.empty() : tensor<i32>
  %all:2 = sweep.reduce ins(%x, %g : tensor<?xi32>, tensor<?xi32>)
                        outs(%out, %out : tensor<i32>, tensor<i32>) dims = [0]
    combine (%lx: i32, %lg: i32, %rx: i32, %rg: i32) {
      %scaled = arith.muli %lx, %rg : i32
      %cx = arith.addi %scaled, %rx : i32
      %cg = arith.muli %lg, %rg : i32
      sweep.yield %cx, %cg : i32, i32
    }
  return %all#0, %all#1 : tensor<i32>, tensor<i32>
}
