func.func @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %out = tensor.empty() : tensor<f32>
  %sum = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %sum : tensor<f32>
}
