func.func @linalg_softmax(%x: tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T> {
  %empty = tensor.empty() : tensor<${M}x${N}x$T>
  %y = linalg.softmax dimension(1) ins(%x : tensor<${M}x${N}x$T>) outs(%empty : tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T>
  return %y : tensor<${M}x${N}x$T>
}
