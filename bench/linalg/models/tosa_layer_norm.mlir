func.func @tosa_layer_norm(%x: tensor<${M}x${N}x$T>, %gain: tensor<1x${N}x$T>, %bias: tensor<1x${N}x$T>) -> tensor<${M}x${N}x$T> {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %count = "tosa.const"() {values = dense<$N.0> : tensor<1x1x$T>} : () -> tensor<1x1x$T>
  %share = tosa.reciprocal %count : (tensor<1x1x$T>) -> tensor<1x1x$T>
  %sum = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<${M}x${N}x$T>) -> tensor<${M}x1x$T>
  %mean = tosa.mul %sum, %share, %shift : (tensor<${M}x1x$T>, tensor<1x1x$T>, tensor<1xi8>) -> tensor<${M}x1x$T>
  %centred = tosa.sub %x, %mean : (tensor<${M}x${N}x$T>, tensor<${M}x1x$T>) -> tensor<${M}x${N}x$T>
  %squares = tosa.mul %centred, %centred, %shift : (tensor<${M}x${N}x$T>, tensor<${M}x${N}x$T>, tensor<1xi8>) -> tensor<${M}x${N}x$T>
  %spread = tosa.reduce_sum %squares {axis = 1 : i32} : (tensor<${M}x${N}x$T>) -> tensor<${M}x1x$T>
  %variance = tosa.mul %spread, %share, %shift : (tensor<${M}x1x$T>, tensor<1x1x$T>, tensor<1xi8>) -> tensor<${M}x1x$T>
  %epsilon = "tosa.const"() {values = dense<1.0e-5> : tensor<1x1x$T>} : () -> tensor<1x1x$T>
  %padded = tosa.add %variance, %epsilon : (tensor<${M}x1x$T>, tensor<1x1x$T>) -> tensor<${M}x1x$T>
  %scale = tosa.rsqrt %padded : (tensor<${M}x1x$T>) -> tensor<${M}x1x$T>
  %normal = tosa.mul %centred, %scale, %shift : (tensor<${M}x${N}x$T>, tensor<${M}x1x$T>, tensor<1xi8>) -> tensor<${M}x${N}x$T>
  %scaled = tosa.mul %normal, %gain, %shift : (tensor<${M}x${N}x$T>, tensor<1x${N}x$T>, tensor<1xi8>) -> tensor<${M}x${N}x$T>
  %y = tosa.add %scaled, %bias : (tensor<${M}x${N}x$T>, tensor<1x${N}x$T>) -> tensor<${M}x${N}x$T>
  return %y : tensor<${M}x${N}x$T>
}
