func.func @tosa_sum(%x: tensor<${M}x${N}x$T>) -> tensor<1x${N}x$T> {
  %sum = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<${M}x${N}x$T>) -> tensor<1x${N}x$T>
  return %sum : tensor<1x${N}x$T>
}
