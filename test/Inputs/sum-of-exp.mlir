func.func @sum_of_exp(%x: tensor<4096xf32>) -> tensor<f32> {
  %out = tensor.empty() : tensor<f32>
  %sum = sweep.reduce ins(%x : tensor<4096xf32>) outs(%out : tensor<f32>) dims = [0]
    map (%a: f32) {
      %exp = math.exp %a : f32
      sweep.yield %exp : f32
    }
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
    finalize (%total: f32) {
      %root = math.sqrt %total : f32
      sweep.yield %root : f32
    }
  return %sum : tensor<f32>
}
