func.func @exponentials(%x: memref<?xf32>, %out: memref<?xf32>) {
  sweep.reduce ins(%x : memref<?xf32>) outs(%out : memref<?xf32>) dims = []
    map (%a: f32) {
      %e = math.exp %a : f32
      sweep.yield %e : f32
    }
    combine (%l: f32, %r: f32) { sweep.yield %r : f32 }
  return
}
