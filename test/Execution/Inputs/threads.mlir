// A chained scan, then a reduction that its last workgroup finishes.
func.func @sums(%x: memref<?xf32>, %running: memref<?xf32>, %total: memref<f32>) {
  sweep.scan ins(%x : memref<?xf32>) outs(%running : memref<?xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  sweep.reduce ins(%running : memref<?xf32>) outs(%total : memref<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}
