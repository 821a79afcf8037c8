// RUN: not sweep-compile %s --target metal --emit asm 2>&1 | FileCheck %s

func.func @f(%x: memref<64xf32>, %y: memref<f32>) {
  sweep.reduce ins(%x : memref<64xf32>) outs(%y : memref<f32>) dims = [0]
    map (%a: f32) {
      // CHECK: refusals.mlir:[[@LINE+1]]:15: error: Metal does not support f64; use f32
      %wide = arith.extf %a : f32 to f64
      %root = math.sqrt %wide : f64
      %narrow = arith.truncf %root : f64 to f32
      sweep.yield %narrow : f32
    }
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}
