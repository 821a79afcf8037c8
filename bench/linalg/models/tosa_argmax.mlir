func.func @tosa_argmax(%x: tensor<${M}x${N}x$T>) -> tensor<${M}xi32> {
  %index = tosa.argmax %x {axis = 1 : i32} : (tensor<${M}x${N}x$T>) -> tensor<${M}xi32>
  return %index : tensor<${M}xi32>
}
