// About a given mean, in three ops.
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @linalg_variance(%x: tensor<${M}x${N}x$T>, %mean: tensor<${M}x$T>) -> tensor<${M}x$T> {
  %matrix = tensor.empty() : tensor<${M}x${N}x$T>
  %centred = linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %mean : tensor<${M}x${N}x$T>, tensor<${M}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) {
  ^bb0(%a: $T, %m: $T, %unused: $T):
    %d = arith.subf %a, %m : $T
    linalg.yield %d : $T
  } -> tensor<${M}x${N}x$T>
  %squares = linalg.square ins(%centred : tensor<${M}x${N}x$T>) outs(%matrix : tensor<${M}x${N}x$T>) -> tensor<${M}x${N}x$T>
  %zeros = arith.constant dense<0.0> : tensor<${M}x$T>
  %sum = linalg.reduce { arith.addf } ins(%squares : tensor<${M}x${N}x$T>) outs(%zeros : tensor<${M}x$T>) dimensions = [1]
  return %sum : tensor<${M}x$T>
}
