// As torch-mlir writes it: the index stops at the first NaN.
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @linalg_argmax(%x: tensor<${M}x${N}x$T>) -> tensor<${M}xi64> {
  %lowest = arith.constant -1.0e38 : $T
  %zero = arith.constant 0 : i64
  %values = tensor.empty() : tensor<${M}x$T>
  %indices = tensor.empty() : tensor<${M}xi64>
  %lows = linalg.fill ins(%lowest : $T) outs(%values : tensor<${M}x$T>) -> tensor<${M}x$T>
  %zeros = linalg.fill ins(%zero : i64) outs(%indices : tensor<${M}xi64>) -> tensor<${M}xi64>
  %best:2 = linalg.generic {indexing_maps = [#each, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<${M}x${N}x$T>) outs(%lows, %zeros : tensor<${M}x$T>, tensor<${M}xi64>) {
  ^bb0(%new: $T, %old: $T, %where: i64):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i64
    %max = arith.maximumf %new, %old : $T
    %wins = arith.cmpf ogt, %new, %old : $T
    %index = arith.select %wins, %here, %where : i64
    linalg.yield %max, %index : $T, i64
  } -> (tensor<${M}x$T>, tensor<${M}xi64>)
  return %best#1 : tensor<${M}xi64>
}
