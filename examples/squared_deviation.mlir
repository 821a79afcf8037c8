// Each row's sum of (x - mean)^2. The means broadcast along the rows, and
// nothing of the size of x is ever written.
func.func @squared_deviation(%x: tensor<?x?xf32>, %mean: tensor<?x1xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  %out = tensor.empty(%rows) : tensor<?xf32>
  %sum = sweep.reduce ins(%x, %mean : tensor<?x?xf32>, tensor<?x1xf32>)
                      outs(%out : tensor<?xf32>) dims = [1] commutative
    map (%a: f32, %m: f32) {
      %d = arith.subf %a, %m : f32
      %square = arith.mulf %d, %d : f32
      sweep.yield %square : f32
    }
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %sum : tensor<?xf32>
}
