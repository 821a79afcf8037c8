// The last run of a static row ends in part of a vector. PoCL miscompiles this
// kernel if it can tell that its loops are uniform.
//
// RUN: %run %s --input 8191=0.03125 --input 0 --check | FileCheck %s
// CHECK: bf16 = 256
// CHECK: check: passed

func.func @sum(%x: memref<8191xbf16, strided<[1], offset: ?>>, %y: memref<bf16>) {
  %zero = arith.constant 0.0 : bf16
  sweep.reduce ins(%x : memref<8191xbf16, strided<[1], offset: ?>>)
      outs(%y : memref<bf16>) dims = [0] neutral(%zero : bf16)
    combine (%l: bf16, %r: bf16) {
      %sum = arith.addf %l, %r : bf16
      sweep.yield %sum : bf16
    }
  return
}
