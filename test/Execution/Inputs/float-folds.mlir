func.func @reduce(%x: memref<?x?x?xf32>, %y: memref<?x?xf32>) {
  sweep.reduce ins(%x : memref<?x?x?xf32>) outs(%y : memref<?x?xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %sum = arith.addf %l, %r : f32
      sweep.yield %sum : f32
    }
  return
}

func.func @scan(%x: memref<?x?x?xf32>, %y: memref<?x?x?xf32>) {
  sweep.scan ins(%x : memref<?x?x?xf32>) outs(%y : memref<?x?x?xf32>) dim = 1
    combine (%l: f32, %r: f32) {
      %sum = arith.addf %l, %r : f32
      sweep.yield %sum : f32
    }
  return
}
