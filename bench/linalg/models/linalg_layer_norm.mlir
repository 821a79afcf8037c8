#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#column = affine_map<(i, j) -> (j)>
func.func @linalg_layer_norm(%x: tensor<${M}x${N}x$T>, %gain: tensor<${N}x$T>, %bias: tensor<${N}x$T>) -> tensor<${M}x${N}x$T> {
  %zero = arith.constant 0.0 : $T
  %count = arith.constant $N.0 : $T
  %epsilon = arith.constant 1.0e-5 : $T
  %row = tensor.empty() : tensor<${M}x$T>
  %matrix = tensor.empty() : tensor<${M}x${N}x$T>
  %zeros = linalg.fill ins(%zero : $T) outs(%row : tensor<${M}x$T>) -> tensor<${M}x$T>
  %counts = linalg.fill ins(%count : $T) outs(%row : tensor<${M}x$T>) -> tensor<${M}x$T>

  %sum = linalg.reduce { arith.addf } ins(%x : tensor<${M}x${N}x$T>) outs(%zeros : tensor<${M}x$T>) dimensions = [1]
  %mean = linalg.div ins(%sum, %counts : tensor<${M}x$T>, tensor<${M}x$T>) outs(%row : tensor<${M}x$T>) -> tensor<${M}x$T>
  %means = linalg.broadcast ins(%mean : tensor<${M}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) dimensions = [1]
  %centred = linalg.sub ins(%x, %means : tensor<${M}x${N}x$T>, tensor<${M}x${N}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T>
  %squares = linalg.square ins(%centred : tensor<${M}x${N}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T>
  %spread = linalg.reduce { arith.addf } ins(%squares : tensor<${M}x${N}x$T>) outs(%zeros : tensor<${M}x$T>) dimensions = [1]
  %scale = linalg.map ins(%spread : tensor<${M}x$T>) outs(%row : tensor<${M}x$T>) (%s: $T, %unused: $T) {
    %variance = arith.divf %s, %count : $T
    %padded = arith.addf %variance, %epsilon : $T
    %inverse = math.rsqrt %padded : $T
    linalg.yield %inverse : $T
  }
  %y = linalg.generic {indexing_maps = [#each, #row, #column, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%centred, %scale, %gain, %bias : tensor<${M}x${N}x$T>, tensor<${M}x$T>, tensor<${N}x$T>, tensor<${N}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) {
  ^bb0(%d: $T, %s: $T, %g: $T, %b: $T, %unused: $T):
    %normal = arith.mulf %d, %s : $T
    %scaled = arith.mulf %normal, %g : $T
    %shifted = arith.addf %scaled, %b : $T
    linalg.yield %shifted : $T
  } -> tensor<${M}x${N}x$T>
  return %y : tensor<${M}x${N}x$T>
}
