// h[i] = a[i] * h[i-1] + b[i]: a tuple operator that does not commute. The
// unused first result is never stored.
func.func @recurrence(%a: tensor<4096xf32>, %b: tensor<4096xf32>) -> tensor<4096xf32> {
  %gain = tensor.empty() : tensor<4096xf32>
  %state = tensor.empty() : tensor<4096xf32>
  %h:2 = sweep.scan ins(%a, %b : tensor<4096xf32>, tensor<4096xf32>)
                    outs(%gain, %state : tensor<4096xf32>, tensor<4096xf32>) dim = 0
    combine (%la: f32, %lb: f32, %ra: f32, %rb: f32) {
      %ga = arith.mulf %la, %ra : f32
      %carried = arith.mulf %lb, %ra : f32
      %gb = arith.addf %carried, %rb : f32
      sweep.yield %ga, %gb : f32, f32
    }
  return %h#1 : tensor<4096xf32>
}
