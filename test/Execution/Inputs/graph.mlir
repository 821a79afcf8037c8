func.func @both(%x: memref<?x?xi32>, %scanned: memref<?x?xi32>, %sums: memref<?xi32>) {
  sweep.scan ins(%x : memref<?x?xi32>) outs(%scanned : memref<?x?xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  sweep.reduce ins(%x : memref<?x?xi32>) outs(%sums : memref<?xi32>) dims = [0]
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  return
}
