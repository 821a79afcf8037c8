func.func @tosa_softmax(%x: tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T> {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %max = tosa.reduce_max %x {axis = 1 : i32} : (tensor<${M}x${N}x$T>) -> tensor<${M}x1x$T>
  %lowered = tosa.sub %x, %max : (tensor<${M}x${N}x$T>, tensor<${M}x1x$T>) -> tensor<${M}x${N}x$T>
  %weights = tosa.exp %lowered : (tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T>
  %sum = tosa.reduce_sum %weights {axis = 1 : i32} : (tensor<${M}x${N}x$T>) -> tensor<${M}x1x$T>
  %scale = tosa.reciprocal %sum : (tensor<${M}x1x$T>) -> tensor<${M}x1x$T>
  %y = tosa.mul %weights, %scale, %shift : (tensor<${M}x${N}x$T>, tensor<${M}x1x$T>, tensor<1xi8>) -> tensor<${M}x${N}x$T>
  return %y : tensor<${M}x${N}x$T>
}
