// Gives each rewrite work: no neutral element, a partial with padding, and an
// operand that broadcasts across the reduced dimensions.
func.func @scaled_max(%x: tensor<?x?xf64>, %scale: tensor<?x1xf64>) -> tensor<f64> {
  %out = tensor.empty() : tensor<f64>
  %max = sweep.reduce ins(%x, %scale : tensor<?x?xf64>, tensor<?x1xf64>)
                      outs(%out : tensor<f64>) dims = [0, 1]
    map (%a: f64, %s: f64) {
      %scaled = arith.mulf %a, %s : f64
      sweep.yield %scaled : f64
    }
    combine (%l: f64, %r: f64) {
      %m = arith.maximumf %l, %r : f64
      sweep.yield %m : f64
    }
  return %max : tensor<f64>
}
