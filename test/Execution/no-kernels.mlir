// With no outputs, the library has no kernel, and no image for a driver to load.

// RUN: %run %s --check --input 0x3=0 | FileCheck %s
// CHECK: 0x3xi32 = []

func.func @sums(%x: tensor<0x3xi32>) -> tensor<0x3xi32> {
  %y = sweep.scan ins(%x : tensor<0x3xi32>) outs(%x : tensor<0x3xi32>) dim = 1
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  return %y : tensor<0x3xi32>
}
