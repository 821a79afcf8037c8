// A running maximum. No neutral element is stated, so partials are optional.
func.func @running_max(%x: tensor<?xf32>) -> tensor<?xf32> {
  %max = sweep.scan ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %m = arith.maximumf %l, %r : f32
      sweep.yield %m : f32
    }
  return %max : tensor<?xf32>
}
