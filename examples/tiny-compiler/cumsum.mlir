func.func @row_cumsum(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sums = tiny.cumsum %x axis = 1 : tensor<?x?xf32>
  return %sums : tensor<?x?xf32>
}
