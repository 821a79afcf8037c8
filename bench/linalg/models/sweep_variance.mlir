// What linalg_variance should become.
func.func @sweep_variance(%x: tensor<${M}x${N}x$T>, %mean: tensor<${M}x1x$T>) -> tensor<${M}x$T> {
  %empty = tensor.empty() : tensor<${M}x$T>
  %sum = sweep.reduce ins(%x, %mean : tensor<${M}x${N}x$T>, tensor<${M}x1x$T>) outs(%empty : tensor<${M}x$T>) dims = [1]
    map (%a: $T, %m: $T) {
      %d = arith.subf %a, %m : $T
      %square = arith.mulf %d, %d : $T
      sweep.yield %square : $T
    }
    combine (%l: $T, %r: $T) {
      %s = arith.addf %l, %r : $T
      sweep.yield %s : $T
    }
  return %sum : tensor<${M}x$T>
}
