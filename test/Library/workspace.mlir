// Freeing an empty array leaves the one allocated after it alone.
// RUN: sweep-run %s --input 0=0 --input [1,2,3] | FileCheck %s
// CHECK: result 0: 3xi32 = [2, 7, 16]

func.func @f(%none: memref<?xi32>, %x: memref<3xi32>) -> memref<3xi32> {
  %c0 = arith.constant 0 : index
  %size = memref.dim %none, %c0 : memref<?xi32>
  %empty = memref.alloc(%size) : memref<?xi32>
  sweep.scan ins(%none : memref<?xi32>) outs(%empty : memref<?xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      sweep.yield %r : i32
    }
  %once = memref.alloc() : memref<3xi32>
  memref.dealloc %empty : memref<?xi32>
  %twice = memref.alloc() : memref<3xi32>
  %result = memref.alloc() : memref<3xi32>
  sweep.scan ins(%x : memref<3xi32>) outs(%once : memref<3xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  sweep.scan ins(%once : memref<3xi32>) outs(%twice : memref<3xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  sweep.reduce ins(%once, %twice : memref<3xi32>, memref<3xi32>)
               outs(%result : memref<3xi32>) dims = []
    map (%a: i32, %b: i32) {
      %s = arith.addi %a, %b : i32
      sweep.yield %s : i32
    }
    combine (%l: i32, %r: i32) {
      sweep.yield %r : i32
    }
  return %result : memref<3xi32>
}
