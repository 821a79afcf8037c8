func.func @prefix_sum(%x: tensor<?xi32>) -> tensor<?xi32> {
  %sums = sweep.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return %sums : tensor<?xi32>
}
