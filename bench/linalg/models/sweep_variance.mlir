// What linalg_variance should become.
func.func @sweep_variance(%x: tensor<${M}x${N}x$T>, %means: tensor<${M}x$T>) -> tensor<${M}x$T> {
  %mean = tensor.expand_shape %means [[0, 1]] output_shape [$M, 1] : tensor<${M}x$T> into tensor<${M}x1x$T>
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
