func.func @linalg_sum(%x: tensor<${M}x${N}x$T>) -> tensor<${M}x$T> {
  %zero = arith.constant 0.0 : $T
  %empty = tensor.empty() : tensor<${M}x$T>
  %zeros = linalg.fill ins(%zero : $T) outs(%empty : tensor<${M}x$T>) -> tensor<${M}x$T>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<${M}x${N}x$T>) outs(%zeros : tensor<${M}x$T>) dimensions = [1]
  return %sum : tensor<${M}x$T>
}
