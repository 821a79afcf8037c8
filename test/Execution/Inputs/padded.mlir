// Partials with padding after their flags, and between their fields.

func.func @f64(%x: tensor<40000xf64>, %out: tensor<f64>) -> tensor<f64> {
  %y = sweep.reduce ins(%x : tensor<40000xf64>) outs(%out : tensor<f64>) dims = [0]
    combine (%l: f64, %r: f64) {
      %max = arith.maximumf %l, %r : f64
      sweep.yield %max : f64
    }
  return %y : tensor<f64>
}

func.func @i128(%x: tensor<40000xi128>, %out: tensor<i128>) -> tensor<i128> {
  %y = sweep.reduce ins(%x : tensor<40000xi128>) outs(%out : tensor<i128>) dims = [0]
    combine (%l: i128, %r: i128) {
      %sum = arith.addi %l, %r : i128
      sweep.yield %sum : i128
    }
  return %y : tensor<i128>
}

!lanes = vector<4xi32>
func.func @inner(%a: tensor<40000xi8>, %b: tensor<40000x!lanes>, %p: tensor<i8>, %q: tensor<!lanes>)
    -> (tensor<i8>, tensor<!lanes>) {
  %y:2 = sweep.reduce ins(%a, %b : tensor<40000xi8>, tensor<40000x!lanes>)
                      outs(%p, %q : tensor<i8>, tensor<!lanes>) dims = [0]
    combine (%l0: i8, %l1: !lanes, %r0: i8, %r1: !lanes) {
      %c0 = arith.addi %l0, %r0 : i8
      %c1 = arith.addi %l1, %r1 : !lanes
      sweep.yield %c0, %c1 : i8, !lanes
    }
  return %y#0, %y#1 : tensor<i8>, tensor<!lanes>
}
